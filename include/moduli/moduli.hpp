// All of the library.
#pragma once

#include "moduli/core.hpp"
#include "moduli/device.hpp"
#include "moduli/number_theory.hpp"
#include "moduli/runtime.hpp"
