#include <memory>

#include "cli/bench.hpp"
#include "cli/bench_operand.hpp"

namespace moduli::cli {
namespace {

// A GPU is timed full, with a batch of so many values.
constexpr std::size_t gpu_batch_values = std::size_t{1} << 24;

template <class T>
void add_transform(Benchmarks& rows, Device device, int bits, int log_length) {
  const std::size_t n = std::size_t{1} << log_length;
  const std::size_t batch = device.is_cuda() ? gpu_batch_values / n : 1;
  const auto prepare = [=] {
    const auto p = static_cast<T>(ntt_primes(bits, n / 2, 1).front());
    const auto values = std::make_shared<Operand<T>>(n * batch, p, device);
    const auto side = [&](const char* name, Order order, bool inverse) {
      const Ntt<T> ntt(n, p, {.order = order});
      return Side{name, [=](std::size_t repeats) {
                    values->repeat(repeats,
                                   [&](auto span) { inverse ? ntt.inverse(span) : ntt.forward(span); });
                  }};
    };
    return std::vector{side("forward", Order::bit_reversed, false),
                       side("inverse", Order::bit_reversed, true),
                       side("natural order", Order::natural, false)};
  };
  rows.push_back({"ntt/" + to_string(device) + '/' + std::to_string(bits) + "-bit/2^" +
                      std::to_string(log_length) + (batch > 1 ? 'x' + std::to_string(batch) : ""),
                  "call", 1, prepare});
}

template <class T>
void add_convolution(Benchmarks& rows, Device device, const std::string& name, T modulus, int log_length) {
  const std::size_t n = std::size_t{1} << log_length;
  const auto prepare = [=] {
    const auto values = std::make_shared<Operand<T>>(4 * n, modulus, device);
    const auto multiply = [=](auto span) {
      convolve(span.subspan(0, n), span.subspan(n, n), span.subspan(2 * n, 2 * n - 1), modulus);
    };
    return std::vector{Side{"product", [=](std::size_t repeats) { values->repeat(repeats, multiply); }}};
  };
  rows.push_back({"convolve/" + to_string(device) + '/' + name + "/2^" + std::to_string(log_length), "call",
                  1, prepare});
}

}  // namespace

void add_transform_benchmarks(Benchmarks& rows, Device device) {
  for (const int log_length : {10, 12, 16, 20, 24}) {
    add_transform<std::uint32_t>(rows, device, 30, log_length);
    add_transform<std::uint64_t>(rows, device, 50, log_length);
    add_transform<std::uint64_t>(rows, device, 60, log_length);
    if (log_length <= 16) add_transform<u128>(rows, device, 128, log_length);
  }
  for (const int log_length : {10, 16, 20}) {
    add_convolution<std::uint32_t>(rows, device, "998244353", 998'244'353, log_length);
    add_convolution(rows, device, "2^60-93", (std::uint64_t{1} << 60) - 93, log_length);
  }
}

}  // namespace moduli::cli
