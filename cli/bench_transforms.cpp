#include <memory>

#include "cli/bench.hpp"
#include "cli/bench_operand.hpp"

namespace moduli::cli {
namespace {

// A GPU is timed full, with a batch of so many values.
constexpr std::size_t gpu_batch_values = std::size_t{1} << 24;

constexpr std::uint32_t baby_bear = 15 * (1U << 27) + 1;
constexpr std::uint64_t goldilocks = 0xFFFF'FFFF'0000'0001;

std::string name_of(const std::string& area, Device device, const std::string& prime, int log_length,
                    std::size_t batch) {
  return area + '/' + to_string(device) + '/' + prime + "/2^" + std::to_string(log_length) +
         (batch > 1 ? 'x' + std::to_string(batch) : "");
}

/// Calls work(span) on the values.
template <class T, class Work>
Side side_of(const char* name, const std::shared_ptr<Operand<T>>& values, Work work) {
  return {name, [=](std::size_t repeats) { values->repeat(repeats, work); }};
}

template <class T>
void add_transform(Benchmarks& rows, Device device, const std::string& name, T p, int log_length,
                   bool alone = false) {
  const std::size_t n = std::size_t{1} << log_length;
  const std::size_t batch = device.is_cuda() && !alone ? gpu_batch_values / n : 1;
  const auto prepare = [=] {
    const auto values = std::make_shared<Operand<T>>(n * batch, p, device);
    const Ntt<T> reversed(n, p, {.order = Order::bit_reversed});
    const Ntt<T> natural(n, p);
    return std::vector{side_of("forward", values, [=](auto span) { reversed.forward(span); }),
                       side_of("inverse", values, [=](auto span) { reversed.inverse(span); }),
                       side_of("natural order", values, [=](auto span) { natural.forward(span); })};
  };
  rows.push_back({name_of("ntt", device, name, log_length, batch), "call", 1, prepare});
}

/// The extension is of the first quarter of the lines, over all of them.
template <class T>
void add_columns(Benchmarks& rows, Device device, const std::string& name, T p, int log_length,
                 std::size_t width) {
  const std::size_t n = std::size_t{1} << log_length;
  const auto prepare = [=] {
    const auto values = std::make_shared<Operand<T>>(n * width, p, device);
    const NttOptions options{.order = Order::bit_reversed, .shift = 7};
    const auto columns = [=](auto span) { return Output(shaped(span, {n, width}).swapped(0, 1)); };
    return std::vector{
        side_of("columns", values, [=](auto span) { ntt(columns(span), columns(span), p, options); }),
        side_of("as rows", values,
                [=](auto span) {
                  ntt(shaped(span, {width, n}), shaped(span, {width, n}), p, options);
                }),
        side_of("extension", values,
                [=](auto span) { extend(columns(span).slice(1, 0, n / 4), columns(span), p, options); })};
  };
  rows.push_back({name_of("columns", device, name, log_length, width), "call", 1, prepare});
}

void add_prime_rows(Benchmarks& rows, Device device, int bits, int log_length, std::size_t count) {
  const std::size_t n = std::size_t{1} << log_length;
  const auto prepare = [=] {
    const std::vector<u128> primes = ntt_primes(bits, n, count);
    const auto values = std::make_shared<Operand<std::uint64_t>>(n * count, primes.back(), device);
    const NttOptions options{.wrap = Wrap::negacyclic, .order = Order::bit_reversed};
    const auto all = [=](auto span) { return shaped(span, {count, n}); };
    std::optional<Prepared> key;
    values->repeat(1, [&](auto span) { key.emplace(all(span), primes, options); });
    return std::vector{
        side_of("forward", values, [=](auto span) { ntt(all(span), all(span), primes, options); }),
        side_of("prepared product", values, [=](auto span) { key->multiply(all(span), all(span)); })};
  };
  rows.push_back(
      {name_of("primes", device, std::to_string(bits) + "-bit", log_length, count), "call", 1, prepare});
}

template <class T>
void add_convolution(Benchmarks& rows, Device device, const std::string& name, T modulus, int log_length) {
  const std::size_t n = std::size_t{1} << log_length;
  const auto prepare = [=] {
    const auto values = std::make_shared<Operand<T>>(4 * n, modulus, device);
    const auto multiply = [=](auto span) {
      convolve(span.subspan(0, n), span.subspan(n, n), span.subspan(2 * n, 2 * n - 1), modulus);
    };
    return std::vector{side_of("product", values, multiply)};
  };
  rows.push_back({name_of("convolve", device, name, log_length, 1), "call", 1, prepare});
}

}  // namespace

void add_transform_benchmarks(Benchmarks& rows, Device device) {
  const auto add_lengths = [&](const std::string& name, auto prime, int last = 24) {
    for (int log_length = 10; log_length <= last; log_length += 2)
      add_transform(rows, device, name, prime, log_length);
  };
  const auto prime_of = [](int bits) { return ntt_primes(bits, 1 << 23, 1).front(); };
  add_lengths("30-bit", static_cast<std::uint32_t>(prime_of(30)));
  add_lengths("BabyBear", baby_bear);
  for (const int bits : {45, 50, 60})
    add_lengths(std::to_string(bits) + "-bit", static_cast<std::uint64_t>(prime_of(bits)));
  add_lengths("Goldilocks", goldilocks);
  add_lengths("128-bit", prime_of(128), 16);
  for (const int log_length : {12, 16, 20}) {
    if (device.is_cuda())
      add_transform(rows, device, "one-row", static_cast<std::uint64_t>(prime_of(60)), log_length, true);
  }
  for (const auto& [log_length, width] : {std::pair{16, 256}, {19, 21}}) {
    add_columns(rows, device, "BabyBear", baby_bear, log_length, width);
    add_columns(rows, device, "Goldilocks", goldilocks, log_length, width);
  }
  add_prime_rows(rows, device, 50, 13, 4);
  add_prime_rows(rows, device, 60, 16, 32);
  for (const int log_length : {10, 16, 20}) {
    add_convolution<std::uint32_t>(rows, device, "998244353", 998'244'353, log_length);
    add_convolution(rows, device, "2^60-93", (std::uint64_t{1} << 60) - 93, log_length);
  }
}

}  // namespace moduli::cli
