// What only a call on a GPU's own memory has: streams, workspaces and device pointers.
#include <cuda_runtime_api.h>

#include <atomic>
#include <thread>

#include "moduli/moduli.hpp"
#include "ntt/oracle.hpp"
#include "support/seed.hpp"

namespace moduli::test {
namespace {

using namespace oracle;
using std::uint32_t;
using std::uint64_t;
using testing::HasSubstr;

/// The CPU, which the other tests hold against GMP, gives the expected values.
class OnGpu : public testing::Test {
 protected:
  void SetUp() override {
    if (gpus().empty()) GTEST_SKIP() << "no GPU";
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  }
  void TearDown() override {
    if (stream != nullptr) cudaStreamDestroy(stream);
  }

  template <class T>
  std::vector<T> fetch(const DeviceArray<T>& array) {
    EXPECT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
    return array.to_host();
  }

  template <class T>
  static Ntt<T> plan(std::size_t n, int bits, Order order = Order::natural) {
    const Field field{prime_beside(bits, 2 * n)};
    return {n, field.p, {.wrap = Wrap::negacyclic, .order = order, .root = field.root(2 * n)}};
  }

  Stream stream = nullptr;
  SeededRandom random;
};

TEST_F(OnGpu, TakesAnyAlignmentAndStaysInside) {
  const auto check = [&]<class T>(T /*word*/, int bits) {
    for (const int log_n : {0, 1, 5, 9, 12, 13, 16, 17}) {
      const Ntt<T> ntt = plan<T>(std::size_t{1} << log_n, bits, static_cast<Order>(log_n % 2));
      const std::size_t size = 3 * ntt.length();
      std::vector<T> expected = random_words<T>(random, 2 * size + 4099);
      const DeviceArray<T> memory{std::span<const T>(expected)};
      const auto work = [&](auto all, auto... on) {
        const auto values = all.subspan(1, size);
        ntt.forward(values, on...);
        ntt.square(values, on...);
        ntt.multiply(values, all.subspan(size + 4098, size), on...);
        ntt.inverse(values, on...);
      };
      work(std::span(expected));
      work(memory.span(), stream);
      ASSERT_TRUE(same<T>(fetch(memory), expected)) << bits << " bits, 2^" << log_n;
    }
  };
  check(uint32_t{}, 30);
  check(uint64_t{}, 60);
  check(u128{}, 128);
}

TEST_F(OnGpu, MultipliesInAnyWorkspaceFromOneRow) {
  for (const std::size_t n : {1 << 6, 1 << 17}) {
    const Ntt ntt = plan<uint32_t>(n, 30);
    const std::vector a = random_words<uint32_t>(random, 5 * n);
    const std::vector b = random_words<uint32_t>(random, 5 * n);
    std::vector expected = a;
    ntt.multiply(expected, b);
    const DeviceArray<uint32_t> others(b);
    for (const std::size_t bytes :
         {ntt.workspace_bytes(), ntt.workspace_bytes(2) + 5, ntt.workspace_bytes(9)}) {
      const DeviceArray<uint32_t> values(a);
      const DeviceArray<std::byte> workspace(bytes);
      ntt.multiply(values.span(), others.span(), workspace.span(), stream);
      ASSERT_TRUE(same<uint32_t>(fetch(values), expected)) << bytes;
      ASSERT_TRUE(same<uint32_t>(fetch(others), b));
    }
  }
}

TEST_F(OnGpu, MultipliesByAnOperandThatOverlapsTheOutput) {
  for (const std::size_t n : {1, 1 << 13}) {
    const Ntt ntt = plan<uint64_t>(n, 50);
    const std::size_t size = std::size_t{1} << 15;
    for (const auto& [offset, count] : {std::pair{std::size_t{1}, size}, {0, size}, {n, n}}) {
      std::vector expected = random_words<uint64_t>(random, size + 1);
      const DeviceArray<uint64_t> memory(expected);
      ntt.multiply(std::span(expected).subspan(1), std::span(expected).subspan(offset, count));
      ntt.multiply(memory.span().subspan(1, size), memory.span().subspan(offset, count), stream);
      ASSERT_TRUE(same<uint64_t>(fetch(memory), expected)) << n << " " << offset;
    }
  }
}

TEST_F(OnGpu, ConvolvesOverItsOperandsWithOrWithoutAWorkspace) {
  constexpr std::size_t size_b = 70;
  for (const auto& [m, size_a] : {std::pair<uint64_t, std::size_t>{998'244'353, 5000},
                                  {1'000'000'007, 5000},
                                  {12'289, 5000},
                                  {1000, 5'000'000}}) {
    const std::vector input = random_words<uint64_t>(random, size_a + size_b - 1);
    const std::vector expected = convolve(std::span(input).first(size_a), std::span(input).last(size_b), m);
    const DeviceArray<std::byte> scratch(convolve_workspace_bytes({size_a}, {size_b}, m));
    for (const Workspace workspace : {Workspace{}, scratch.span()}) {
      const DeviceArray<uint64_t> memory(input);
      const DeviceSpan all = memory.span();
      convolve(all.subspan(0, size_a), all.subspan(size_a - 1, size_b), all, m, {.workspace = workspace},
               stream);
      ASSERT_TRUE(same<uint64_t>(fetch(memory), expected)) << m;
    }
  }
}

TEST_F(OnGpu, ReturnsWhileItsStreamIsHeldUp) {
  const Ntt ntt = plan<uint32_t>(1 << 17, 30);
  std::vector expected = random_words<uint32_t>(random, 3 * ntt.length());
  const DeviceArray<uint32_t> memory(expected);
  const auto work = [n = ntt.length(), &ntt](auto all, auto... on) {
    ntt.forward(all, on...);
    ntt.multiply(all.subspan(0, n), all.subspan(n, n), on...);
    convolve(all.subspan(0, n), all.subspan(n, n), all.subspan(n + 1, 2 * n - 1), 1'000'000'007, on...);
  };
  // The driver may wait for the GPU when it first loads a kernel.
  work(std::span(expected));
  work(memory.span(), stream);
  ASSERT_TRUE(same<uint32_t>(fetch(memory), expected));

  struct Gate {
    std::atomic<bool> open = false;
    bool forced = false;
  } gate;
  const auto wait_at_gate = [](void* data) {
    Gate& held = *static_cast<Gate*>(data);
    for (int tries = 0; tries < 10'000 && !held.open; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    held.forced = !held.open;
  };
  work(std::span(expected));
  ASSERT_EQ(cudaLaunchHostFunc(stream, wait_at_gate, &gate), cudaSuccess);
  work(memory.span(), stream);
  gate.open = true;
  EXPECT_TRUE(same<uint32_t>(fetch(memory), expected));
  EXPECT_FALSE(gate.forced);
}

TEST_F(OnGpu, IsCapturedInAGraphFromItsFirstCall) {
  const Ntt ntt = plan<uint64_t>(1 << 17, 60);
  std::vector expected = random_words<uint64_t>(random, 2 * ntt.length());
  const DeviceArray<uint64_t> memory(expected);
  const auto work = [n = ntt.length(), &ntt](auto all, auto... on) {
    ntt.forward(all, on...);
    ntt.multiply(all.subspan(0, n), all.subspan(n, n), on...);
    convolve(all.subspan(0, 100), all.subspan(100, 100), all.subspan(200, 199), 1'000'000'007, on...);
    matpow(shaped(all.subspan(0, 400), {20, 20}), 3, all.subspan(0, 400), 1000, on...);
    sum(all, all.subspan(7, 1), 1000, on...);
    const Output rows = shaped(all, {n / 256, 2, 256});
    moduli::ntt(rows, rows, std::array{7681, 12'289}, {}, on...);
    const Output columns(shaped(all, {n / 8, 16}).swapped(0, 1));
    extend(columns.slice(1, 0, n / 32), columns, 998'244'353, {.shift = 3}, on...);
  };
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  work(memory.span(), stream);
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiate(&replay, graph, 0), cudaSuccess);
  // Other transforms push the graph's out of the cache, and would take their memory.
  for (const u128 prime : ntt_primes(50, 256, 1100)) {
    convolve(std::span(expected).first(100), std::span(expected).last(100), prime,
             {.device = Device::cuda()});
  }
  for (int turn = 0; turn < 2; ++turn) {
    work(std::span(expected));
    EXPECT_EQ(cudaGraphLaunch(replay, stream), cudaSuccess);
    EXPECT_TRUE(same<uint64_t>(fetch(memory), expected));
  }
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
}

TEST_F(OnGpu, RefusesBadPointersAndWorkspaces) {
  const Ntt<uint32_t> ntt(8, 17);
  std::vector<uint32_t> host(8);
  const DeviceArray<uint32_t> memory(32);
  const DeviceSpan a = memory.span().subspan(0, 8);
  const DeviceSpan b = memory.span().subspan(8, 8);
  const auto with_workspace = [&](std::size_t offset, std::size_t bytes) {
    return refusal(
        [&] { ntt.multiply(a, b, Workspace(reinterpret_cast<std::byte*>(a.data()) + offset, bytes)); });
  };
  EXPECT_THAT(refusal([&] { ntt.forward(DeviceSpan(host.data(), 8)); }), HasSubstr("host memory"));
  EXPECT_THAT(refusal([&] { ntt.multiply(a, DeviceSpan(host.data(), 8)); }), HasSubstr("host memory"));
  EXPECT_THAT(with_workspace(64, 31), HasSubstr("give it 32"));
  EXPECT_THAT(with_workspace(48, 32), HasSubstr("overlaps"));
  EXPECT_THAT(with_workspace(68, 32), HasSubstr("multiple of 16"));
}

}  // namespace
}  // namespace moduli::test
