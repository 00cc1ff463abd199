// Memory and set-up work that never wait for the caller's stream.
#pragma once

#include <cstddef>

#include "moduli/ntt.hpp"
#include "platform/cuda.hpp"

namespace moduli::detail::cuda {

/// The caller's workspace or, if that is empty, `bytes` from a pool, given back in the stream's order.
class Scratch {
 public:
  Scratch(Workspace workspace, std::size_t bytes, Device device, Stream stream);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  template <class T>
  [[nodiscard]] DeviceSpan<T> as() const {
    return {reinterpret_cast<T*>(memory_.data()), memory_.size() / sizeof(T)};
  }

 private:
  Workspace memory_;
  Stream stream_;
  bool pooled_;
};

/// A stream of its own on the current GPU, for work that is done once. While it lives, this thread may
/// allocate and wait even if the caller is capturing a graph.
class SetUpStream {
 public:
  SetUpStream();
  SetUpStream(const SetUpStream&) = delete;
  SetUpStream& operator=(const SetUpStream&) = delete;
  ~SetUpStream();

  [[nodiscard]] Stream get() const { return stream_; }
  void finish() const { check(cudaStreamSynchronize(stream_)); }

 private:
  Stream stream_ = nullptr;
  cudaStreamCaptureMode capture_mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace moduli::detail::cuda
