// Checks on a caller's arrays, for the transform and what stands on it.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "platform/streams.hpp"

namespace moduli::detail {

template <class A, class B>
bool overlap(const A& a, const B& b) {
  const auto address = [](const auto* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
  return !a.empty() && !b.empty() && address(a.data()) < address(b.data() + b.size()) &&
         address(b.data()) < address(a.data() + a.size());
}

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
template <class... Arrays>
void require_workspace(Workspace workspace, std::size_t bytes, Device device, const Arrays&... arrays) {
  if (workspace.empty()) return;
  if (workspace.size() < bytes) {
    throw std::invalid_argument("the workspace has " + std::to_string(workspace.size()) + " bytes: give it " +
                                std::to_string(bytes) + ", or none");
  }
  if ((overlap(workspace, arrays) || ...)) {
    throw std::invalid_argument("the workspace overlaps an operand: give it memory of its own");
  }
  require_on(device, workspace, alignof(u128));
}

}  // namespace moduli::detail
