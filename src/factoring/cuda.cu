// Sieves and tests segments on a GPU, one to a block.
#include "factoring/search.hpp"
#include "moduli/core/factoring_doubles.hpp"
#include "platform/launch.cuh"

namespace moduli::detail {
namespace {

constexpr unsigned block_threads = 256;
constexpr unsigned warps = block_threads / 32;
/// A whole warp strikes the multiples of each of the first primes.
constexpr unsigned shared_primes = 128;
/// A stretch has about ten false suspects.
constexpr unsigned most_suspects = 4095;

struct Found {
  unsigned count;
  struct {
    std::uint32_t segment;
    std::uint32_t index;
  } at[most_suspects];
};

template <int N>
struct LimbTest {
  Ladder ladder;

  explicit LimbTest(std::uint32_t p) : ladder(p, N * NarrowLimbs::bits) {}
  __device__ bool may_divide(const Segment& segment, std::uint32_t index) const {
    return Candidate<NarrowLimbs, N>(segment.first, segment.step, index).may_divide(ladder);
  }
};

struct DoubleTest {
  BarrettLadder ladder;

  __device__ bool may_divide(const Segment& segment, std::uint32_t index) const {
    return BarrettCandidate(segment.first + segment.step * index).may_divide(ladder);
  }
};

template <class Test>
struct FactorPass {
  Rows rows;
  const SievePrime* primes;
  unsigned prime_count;
  Test test;
  Found* found;
};

template <class Pass>
__device__ __forceinline__ void sieve(const Pass& pass, const Segment& segment, std::uint8_t* struck) {
  for (unsigned i = threadIdx.x; i < segment_length / 16; i += block_threads)
    reinterpret_cast<uint4*>(struck)[i] = {};
  __syncthreads();
  const auto strike = [&](unsigned which, unsigned part, unsigned parts) {
    const SievePrime each = pass.primes[which];
    for (unsigned i = each.first_multiple(segment.first) + part * each.prime; i < segment.length;
         i += parts * each.prime)
      struck[i] = 1;
  };
  for (unsigned i = threadIdx.x / 32; i < min(shared_primes, pass.prime_count); i += warps)
    strike(i, threadIdx.x % 32, 32);
  for (unsigned i = shared_primes + threadIdx.x; i < pass.prime_count; i += block_threads) strike(i, 0, 1);
  __syncthreads();
}

/// Adds what the sieve left of 16 candidates from each lane's `first`. Returns how many the warp added.
__device__ __forceinline__ unsigned enqueue(const std::uint8_t* struck, unsigned first, unsigned length,
                                            std::uint16_t* queue) {
  const auto bits_of = [](unsigned flags) { return flags * 0x0102'0408 >> 24; };
  const uint4 bytes = *reinterpret_cast<const uint4*>(struck + first);
  unsigned left = ~(bits_of(bytes.x + 16 * bytes.y) | bits_of(bytes.z + 16 * bytes.w) << 8);
  left &= (1U << min(max(length, first) - first, 16U)) - 1;
  unsigned end = __popc(left);
  MODULI_UNROLL
  for (unsigned gap = 1; gap < 32; gap *= 2) {
    const unsigned earlier = __shfl_up_sync(~0U, end, gap);
    if (threadIdx.x % 32 >= gap) end += earlier;
  }
  for (std::uint16_t* place = queue + end; left != 0; left &= left - 1) *--place = first + __ffs(left) - 1;
  return __shfl_sync(~0U, end, 31);
}

/// Each warp queues what is left of its part of the segment, and tests 32 at a time.
template <class Test>
__global__ void __launch_bounds__(block_threads)
    factor_kernel(const __grid_constant__ FactorPass<Test> pass) {
  __shared__ alignas(16) std::uint8_t struck[segment_length];
  __shared__ std::uint16_t queues[warps][32 + 32 * 16];
  const Segment segment = pass.rows.at(blockIdx.x);
  sieve(pass, segment, struck);

  const unsigned lane = threadIdx.x % 32;
  std::uint16_t* queue = queues[threadIdx.x / 32];
  unsigned queued = 0;
  for (unsigned next = 16 * (threadIdx.x - lane); next < segment.length || queued > 0;) {
    for (; queued < 32 && next < segment.length; next += 16 * block_threads) {
      queued += enqueue(struck, next + 16 * lane, segment.length, queue + queued);
    }
    __syncwarp();
    const unsigned taken = min(queued, 32U);
    queued -= taken;
    if (lane < taken) {
      const std::uint32_t index = queue[queued + lane];
      if (pass.test.may_divide(segment, index)) {
        if (const unsigned place = atomicAdd(&pass.found->count, 1); place < most_suspects)
          pass.found->at[place] = {blockIdx.x, index};
      }
    }
    __syncwarp();
  }
}

class CudaTester final : public FactorTester {
 public:
  CudaTester(const FactorSearch& search, Device device)
      : search_(search),
        device_(device),
        offsets_(search.offsets, device),
        primes_(search.primes, device),
        found_(1, device) {}

  void test(u128 origin, std::uint32_t segments, std::vector<u128>& suspects) override {
    const DeviceScope scope(device_);
    Rows rows = search_.rows;
    rows.origin = origin;
    check(cudaMemsetAsync(found_.data(), 0, sizeof(Found)));
    const auto launch = [&]<class Test>(const Test& test) {
      FactorPass<Test> pass{rows, primes_.data(), static_cast<unsigned>(primes_.size()), test, found_.data()};
      pass.rows.offsets = offsets_.data();
      cuda::Launch{segments, block_threads, nullptr}(factor_kernel<Test>, pass);
    };
    const int limbs = limbs_for(search_.candidate_bits, NarrowLimbs::bits);
    if (limbs <= 2) {
      launch(LimbTest<2>(search_.p));
    } else if (quick_doubles_ && origin >= BarrettCandidate::least &&
               search_.candidate_bits <= BarrettCandidate::max_bits) {
      launch(DoubleTest{{search_.p, origin}});
    } else if (limbs == 3) {
      launch(LimbTest<3>(search_.p));
    } else {
      launch(LimbTest<4>(search_.p));
    }
    const Found found = found_.to_host().front();
    if (found.count > most_suspects)
      throw std::runtime_error("the GPU reports too many factors to be working properly: use the cpu");
    for (unsigned i = 0; i < found.count; ++i)
      suspects.push_back(rows.at(found.at[i].segment).first + u128{rows.step} * found.at[i].index);
  }

 private:
  const FactorSearch& search_;
  Device device_;
  /// Cards made for graphics are quicker with limbs.
  bool quick_doubles_ = has_quick_doubles(device_);
  DeviceArray<std::uint64_t> offsets_;
  DeviceArray<SievePrime> primes_;
  DeviceArray<Found> found_;
};

}  // namespace

std::unique_ptr<FactorTester> cuda_tester(const FactorSearch& search, Device device) {
  return std::make_unique<CudaTester>(search, device);
}

}  // namespace moduli::detail
