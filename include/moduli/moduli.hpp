// All of the library.
#pragma once

#include "moduli/convolve.hpp"
#include "moduli/core.hpp"
#include "moduli/device.hpp"
#include "moduli/mersenne.hpp"
#include "moduli/ntt.hpp"
#include "moduli/number_theory.hpp"
#include "moduli/runtime.hpp"
