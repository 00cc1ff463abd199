// A stream that is waited for awake or asleep.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include "platform/cuda.hpp"

namespace moduli::detail::weighted::cuda {

template <auto Destroy>
struct Destroyer {
  void operator()(auto* handle) const { Destroy(handle); }
};
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

/// On the current GPU. It does not wait for the default stream.
class Queue {
 public:
  Queue() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    stream_.reset(stream);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming));
    alarm_.reset(event);
  }

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  template <class T>
  void copy(T* to, const T* from, std::size_t count) const {
    check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream()));
  }

  /// Sleeping frees the core, but waking takes tens of microseconds.
  void finish(bool asleep) const {
    if (!asleep) return check(cudaStreamSynchronize(stream()));
    check(cudaEventRecord(alarm_.get(), stream()));
    check(cudaEventSynchronize(alarm_.get()));
  }

 private:
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
  Owned<cudaEvent_t, cudaEventDestroy> alarm_;
};

}  // namespace moduli::detail::weighted::cuda
