// Stores from one block of a cluster into the shared memory of another.
#pragma once

#include <cstdint>

#include "platform/launch.cuh"

namespace moduli::detail::cuda {

/// Counts the bytes that reach this block, which is quicker than a barrier that waits for all stores.
/// Each Use serves once. Before Hopper there are no clusters, and nothing calls it.
template <int Use>
class Mailbox {
 public:
#if MODULI_HOPPER
  /// No thread of this block still reads the memory that the others will write.
  __device__ static void open(unsigned bytes) {
    if (threadIdx.x == 0) asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(counter()) : "memory");
    __syncwarp();  // The warp as a whole runs the initialisation.
    if (threadIdx.x == 0) {
      asm volatile(
          "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
          "fence.mbarrier_init.release.cluster;" ::"r"(counter()),
          "r"(bytes)
          : "memory");
    }
    __syncwarp();
    __cluster_barrier_arrive_relaxed();
  }

  __device__ static void await_all_open() { __cluster_barrier_wait(); }

  /// Writes to block `rank`'s copy of place[offset].
  template <class T>
  __device__ __forceinline__ static void send(unsigned rank, T* place, unsigned offset, T value) {
    const unsigned to = in_block(rank, address_of(place)) + offset * sizeof(T);
    const unsigned count = in_block(rank, counter());
#define MODULI_SEND "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes"
    if constexpr (sizeof(T) == 4) {
      asm volatile(MODULI_SEND ".b32 [%0], %2, [%1];" ::"r"(to), "r"(count), "r"(value) : "memory");
    } else if constexpr (sizeof(T) == 8) {
      asm volatile(MODULI_SEND ".b64 [%0], %2, [%1];" ::"r"(to), "r"(count), "l"(value) : "memory");
    } else {
      asm volatile(MODULI_SEND ".v2.b64 [%0], {%2, %3}, [%1];" ::"r"(to), "r"(count),
                   "l"(static_cast<std::uint64_t>(value)), "l"(static_cast<std::uint64_t>(value >> 64))
                   : "memory");
    }
#undef MODULI_SEND
  }

  /// The words are in this block's own memory by then. A wider scope would empty the first cache.
  __device__ static void await_delivery() {
    asm volatile(
        "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], 0;"
        "@!done bra again; }" ::"r"(counter())
        : "memory");
  }

 private:
  __device__ static unsigned address_of(const void* shared) {
    return static_cast<unsigned>(__cvta_generic_to_shared(shared));
  }

  __device__ static unsigned counter() {
    __shared__ std::uint64_t barrier;
    return address_of(&barrier);
  }

  __device__ static unsigned in_block(unsigned rank, unsigned address) {
    asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(rank));
    return address;
  }
#else
  __device__ static void open(unsigned /*bytes*/) {}
  __device__ static void await_all_open() {}
  template <class T>
  __device__ static void send(unsigned /*rank*/, T* /*place*/, unsigned /*offset*/, T /*value*/) {}
  __device__ static void await_delivery() {}
#endif
};

}  // namespace moduli::detail::cuda
