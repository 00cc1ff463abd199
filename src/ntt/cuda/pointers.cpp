#include <cstdint>
#include <stdexcept>
#include <string>

#include "ntt/backend.hpp"
#include "platform/cuda.hpp"

namespace moduli::detail {

Device gpu_of(const void* array, std::size_t alignment) {
  const Device device = device_of(array);
  if (reinterpret_cast<std::uintptr_t>(array) % alignment == 0) return device;
  throw std::invalid_argument("a DeviceSpan is misaligned: start it at a multiple of " +
                              std::to_string(alignment) + " bytes");
}

}  // namespace moduli::detail
