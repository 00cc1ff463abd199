// Transforms of lengths that are not powers of two, and of the length 1, on any device.
#pragma once

#include "ntt/backend.hpp"

namespace moduli::detail {

template <class T>
std::unique_ptr<const CpuNtt<T>> make_mixed_cpu_ntt(const NttSpec<T>& spec);
template <class T>
std::unique_ptr<const GpuNtt<T>> make_mixed_gpu_ntt(const NttSpec<T>& spec, Device device);

}  // namespace moduli::detail
