// The header-only core: constexpr, and usable in a GPU kernel.
#pragma once

#include "moduli/core/angles.hpp"
#include "moduli/core/ieee.hpp"

// These need the standard library, which NVRTC lacks.
#if !defined(__CUDACC_RTC__)
#include "moduli/core/matrix.hpp"
#include "moduli/core/modulus.hpp"
#include "moduli/core/prime.hpp"
#include "moduli/core/random.hpp"
#include "moduli/core/residue.hpp"
#endif
