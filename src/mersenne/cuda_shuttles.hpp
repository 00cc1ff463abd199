// Gathers many threads' one-block jobs into a few launches. A stream for each would not do: streams share the
// GPU's eight queues, where one that waits holds up the others.
#pragma once

#include <array>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <mutex>
#include <span>
#include <vector>

#include "mersenne/cuda_queue.hpp"

namespace moduli::detail::weighted::cuda {

/// One block's work.
struct Parcel {
  std::span<std::byte> bytes;  // At most a megabyte.
  std::size_t returned;        // The block may change so many at the start.
  std::size_t shared_bytes;
  bool brief;  // It takes a few steps, and should not wait for those that take many.
};

class Shuttles {
 public:
  /// Block b has its parcel at hold + offsets[b], where the hold starts with the offsets, of 32 bits each.
  using Launch = void (*)(std::byte* hold, std::size_t blocks, std::size_t shared_bytes, cudaStream_t stream);

  /// On the current GPU.
  explicit Shuttles(Launch launch) : launch_(launch) {}

  /// Returns when the parcel is back. The GPU must be current.
  void send(const Parcel& parcel);

  /// For allocations and copies. It never waits for a kernel.
  [[nodiscard]] const Queue& errands() const { return errands_; }

 private:
  struct Sender {
    const Parcel& parcel;
    bool aboard = false, back = false;
    std::exception_ptr error = {};
    std::condition_variable wake = {};
  };

  struct Shuttle {
    Queue queue;
    Owned<std::byte*, cudaFreeHost> hold;  // Host memory that the GPU reads and writes.
    bool away = false;
  };

  struct Route {
    std::span<Shuttle> shuttles;
    std::deque<Sender*> waiting = {};
  };

  void fly(Shuttle& shuttle, const std::vector<Sender*>& senders) const;

  Launch launch_;
  Queue errands_;
  std::array<Shuttle, 7> shuttles_;
  Route brief_{std::span(shuttles_).first(2)};
  Route lengthy_{std::span(shuttles_).subspan(2)};
  std::mutex mutex_;
};

}  // namespace moduli::detail::weighted::cuda
