// A kernel holds, splits and draws from a generator as the host does, and agrees with cuRAND.
#include <curand_kernel.h>
#include <gtest/gtest.h>

#include "moduli/random.hpp"

namespace moduli::test {
namespace {

using namespace moduli::random;

constexpr int thread_count = 64;

struct Drawn {
  double uniform;
  double normal;
  std::int64_t integer;
  std::uint32_t from_child;
  friend bool operator==(const Drawn&, const Drawn&) = default;
};

template <class G>
__host__ __device__ Drawn draw(const G& seed, int thread) {
  G generator = seed.stream(thread * 1000).substream(thread).jumped_by(-thread);
  generator.next_substream();
  return {generator.uniform(), generator.normal(), generator.integer(-thread, 1LL << thread % 63),
          generator.spawn()()};
}

template <class G>
__global__ void draw_all(G seed, Drawn* out) {
  out[threadIdx.x] = draw(seed, threadIdx.x);
}

template <class G>
void expect_hosts_draws() {
  const G seed(77);
  const DeviceArray<Drawn> out(thread_count);
  draw_all<<<1, thread_count>>>(seed, out.data());
  const std::vector<Drawn> found = out.to_host();
  for (int thread = 0; thread < thread_count; ++thread)
    EXPECT_EQ(found[thread], draw(seed, thread)) << thread;
}

TEST(Kernel, DrawsAsTheHostDoes) {
  if (gpus().empty()) GTEST_SKIP() << "no GPU";
  expect_hosts_draws<Mrg32k3a>();
  expect_hosts_draws<Mrg31k3p>();
  expect_hosts_draws<Lfsr113>();
  expect_hosts_draws<Philox4x32>();
}

constexpr std::uint64_t philox_key = 0x1234'5678'9ABC'DEF0;

/// cuRAND's seed 0 is the default state, and its subsequence is a substream.
__global__ void draw_from_curand(std::uint32_t* mrg, uint4* philox) {
  curandStateMRG32k3a_t recurrence;
  curand_init(0, threadIdx.x, 7 * threadIdx.x, &recurrence);
  mrg[threadIdx.x] = static_cast<std::uint32_t>(curand_MRG32k3a(&recurrence));
  curandStatePhilox4_32_10_t counter;
  curand_init(philox_key, threadIdx.x, 4 * threadIdx.x, &counter);
  philox[threadIdx.x] = curand4(&counter);
}

TEST(Kernel, AgreesWithCurand) {
  if (gpus().empty()) GTEST_SKIP() << "no GPU";
  const DeviceArray<std::uint32_t> mrg(thread_count);
  const DeviceArray<uint4> philox(thread_count);
  draw_from_curand<<<1, thread_count>>>(mrg.data(), philox.data());
  for (int i = 0; i < thread_count; ++i) {
    EXPECT_EQ(mrg.to_host()[i], Mrg32k3a().substream(i).jumped_by(7 * i).raw());
    // It starts at counter 0, and gives a block's words the other way round.
    auto generator = Philox4x32(philox_key).substream(i).jumped_by(4 * i - 4);
    const uint4 block = philox.to_host()[i];
    for (const std::uint32_t word : {block.w, block.z, block.y, block.x}) EXPECT_EQ(word, generator.raw());
  }
}

}  // namespace
}  // namespace moduli::test
