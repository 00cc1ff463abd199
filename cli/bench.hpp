// The rows of `moduli bench`, one function an area.
#pragma once

#include "cli/benchmark.hpp"
#include "moduli/device.hpp"

namespace moduli::cli {

/// Each adds its rows for one device.
void add_product_benchmarks(Benchmarks& rows, Device device);
void add_array_benchmarks(Benchmarks& rows, Device device);
void add_real_benchmarks(Benchmarks& rows, Device device);
void add_random_benchmarks(Benchmarks& rows, Device device);
void add_transform_benchmarks(Benchmarks& rows, Device device);
void add_mersenne_benchmarks(Benchmarks& rows, Device device);

}  // namespace moduli::cli
