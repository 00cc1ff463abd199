// The header-only core: constexpr, and usable in a GPU kernel.
#pragma once

#include "moduli/core/matrix.hpp"
#include "moduli/core/modulus.hpp"
#include "moduli/core/prime.hpp"
#include "moduli/core/residue.hpp"
