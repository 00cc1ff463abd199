// What cuda.cpp, or no_cuda.cpp in its place, tells device.cpp.
#pragma once

#include <string>

namespace moduli::detail {

struct GpuCensus {
  int count;
  std::string why_none;
};

const GpuCensus& gpu_census();

}  // namespace moduli::detail
