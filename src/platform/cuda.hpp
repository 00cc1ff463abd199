// Helpers around the CUDA runtime, for builds that have it.
#pragma once

#include <cuda_runtime_api.h>

#include "moduli/device.hpp"

namespace moduli::detail {

/// Throws unless the status is success: OutOfMemory, or std::runtime_error for a fault of the device.
void check(cudaError_t status);

int attribute(Device device, cudaDeviceAttr which);

/// Cards made for graphics run doubles 32 or 64 times slower than floats.
inline bool has_quick_doubles(Device device) {
  return attribute(device, cudaDevAttrSingleToDoublePrecisionPerfRatio) <= 4;
}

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

/// While it lives, this thread may allocate, free and wait even if the caller is capturing a graph.
class OutsideCapture {
 public:
  OutsideCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  OutsideCapture(const OutsideCapture&) = delete;
  OutsideCapture& operator=(const OutsideCapture&) = delete;
  ~OutsideCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

/// A stream of its own on the current GPU, for work that is done once and is no part of a caller's graph.
class SetUpStream : OutsideCapture {
 public:
  SetUpStream() { check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)); }
  ~SetUpStream() { cudaStreamDestroy(stream_); }

  [[nodiscard]] Stream get() const { return stream_; }
  void finish() const { check(cudaStreamSynchronize(stream_)); }

 private:
  Stream stream_ = nullptr;
};

}  // namespace moduli::detail
