#include "moduli/device.hpp"

#include <charconv>
#include <stdexcept>

#include "platform/gpu_census.hpp"

namespace moduli {

Device Device::parse(std::string_view name) {
  if (name == "cpu") return cpu();
  Device device = cuda();
  bool valid = name == "cuda";
  if (constexpr std::string_view prefix = "cuda:"; name.starts_with(prefix)) {
    const auto [end, error] = std::from_chars(name.begin() + prefix.size(), name.end(), device.index);
    valid = error == std::errc() && end == name.end();
  }
  if (!valid) {
    throw std::invalid_argument("unknown device '" + std::string(name) + "': use cpu, cuda or cuda:N");
  }
  require(device);
  return device;
}

std::string to_string(Device device) {
  return device.is_cuda() ? "cuda:" + std::to_string(device.index) : "cpu";
}

void require(Device device) {
  if (!device.is_cuda()) return;
  const auto& [count, why_none] = detail::gpu_census();
  if (device.index >= 0 && device.index < count) return;
  std::string message = "device " + to_string(device) + " is missing";
  if (count == 0) message += " (" + why_none + ")";
  message += ": use cpu";
  for (int index = 0; index < count; ++index) message += " or " + to_string(Device::cuda(index));
  throw std::invalid_argument(message);
}

}  // namespace moduli
