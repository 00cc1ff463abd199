// Helpers around the CUDA runtime, for builds that have it.
#pragma once

#include <cuda_runtime_api.h>

#include "moduli/device.hpp"

namespace moduli::detail {

/// Throws unless the status is success: OutOfMemory, or std::runtime_error for a fault of the device.
void check(cudaError_t status);

/// The GPU that owns the pointer. Host memory is an error.
Device device_of(const void* pointer);

int attribute(Device device, cudaDeviceAttr which);

/// Makes a GPU current, and puts back the caller's at the end of the scope.
class DeviceScope {
 public:
  explicit DeviceScope(Device device);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  int previous_ = 0;
  int current_;
};

}  // namespace moduli::detail
