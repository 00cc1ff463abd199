// All of the library.
#pragma once

#include "moduli/angles.hpp"
#include "moduli/arrays.hpp"
#include "moduli/convolve.hpp"
#include "moduli/core.hpp"
#include "moduli/device.hpp"
#include "moduli/factoring.hpp"
#include "moduli/ieee.hpp"
#include "moduli/integers.hpp"
#include "moduli/matrices.hpp"
#include "moduli/mersenne.hpp"
#include "moduli/ntt.hpp"
#include "moduli/number_theory.hpp"
#include "moduli/random.hpp"
#include "moduli/rns.hpp"
#include "moduli/runtime.hpp"
