// Checks on a caller's arrays, for the transform and what stands on it.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "arrays/site.hpp"
#include "platform/streams.hpp"

namespace moduli::detail {

template <class T>
Device gpu_of(DeviceSpan<T> array) {
  return gpu_of(array.data(), alignof(T));
}

template <class T>
void require_on(Device device, DeviceSpan<T> array, std::size_t alignment = alignof(T)) {
  if (array.empty() || gpu_of(array.data(), alignment) == device) return;
  throw std::invalid_argument("the arrays are on different GPUs: copy them all to " + to_string(device));
}

/// An empty workspace is always accepted.
inline void require_workspace(Workspace workspace, std::size_t bytes, Device device,
                              std::initializer_list<View> arrays) {
  if (workspace.empty()) return;
  if (workspace.size() < bytes) {
    throw std::invalid_argument("the workspace has " + std::to_string(workspace.size()) + " bytes: give it " +
                                std::to_string(bytes) + ", or none");
  }
  const View all = DeviceSpan(reinterpret_cast<std::uint8_t*>(workspace.data()), workspace.size());
  if (std::ranges::any_of(arrays, [&](const View& array) { return overlap(all, array); })) {
    throw std::invalid_argument("the workspace overlaps an operand: give it memory of its own");
  }
  require_on(device, workspace, alignof(u128));
}

}  // namespace moduli::detail
