#include "convolve/exact.hpp"

#include <array>

#include "platform/memory.hpp"
#include "platform/threads.hpp"

namespace moduli {
namespace detail {
namespace {

using std::size_t, std::uint64_t;

/// By Horner's rule, which takes one more word with each digit.
template <int Count, class Digit>
MODULI_INLINE std::array<uint64_t, Count> value_of(const std::array<uint64_t, Count>& primes,
                                                   const Digit& digit) {
  std::array<uint64_t, Count> words{};
  MODULI_UNROLL
  for (int used = 0; used < Count; ++used) {
    const int i = Count - 1 - used;
    uint64_t carry = digit(i);
    MODULI_UNROLL
    for (int k = 0; k < used; ++k) {
      const Wide<uint64_t> sum = mul_wide(words[k], primes[i]) + Wide<uint64_t>{0, carry};
      words[k] = sum.low;
      carry = sum.high;
    }
    words[used] = carry;
  }
  return words;
}

/// Each as so many words of two's complement, which are no more than the primes.
template <int Count = 1>
void write_terms(const MixedRadix& radix, const uint64_t* digits, size_t pitch, size_t count, size_t words,
                 uint64_t* out) {
  if constexpr (Count < most_primes) {
    if (radix.moduli().size() > Count) return write_terms<Count + 1>(radix, digits, pitch, count, words, out);
  }
  std::array<uint64_t, Count> primes{};
  std::copy_n(radix.moduli().begin(), Count, primes.begin());
  const auto excess = value_of<Count>(primes, [&](int i) { return static_cast<uint64_t>(radix.excess(i)); });
  for (size_t j = 0; j < count; ++j) {
    const auto term = value_of<Count>(primes, [&](int i) { return digits[i * pitch + j]; });
    u128 borrow = 0;
    MODULI_UNROLL
    for (size_t k = 0; k < Count; ++k) {
      borrow = u128{term[k]} - excess[k] - (borrow >> 127);
      if (k < words) *out++ = static_cast<uint64_t>(borrow);
    }
  }
}

template <class I>
WideIntegers exact_product(std::span<const I> a, std::span<const I> b, const ConvolveOptions& options) {
  require(options.device);
  const auto largest = [](std::span<const I> operand) {
    WordFor<I> all_bits = 0;
    for (const I x : operand) all_bits |= magnitude(x);
    return all_bits;
  };
  const u128 largest_a = largest(a);
  const u128 largest_b = largest(b);
  const std::size_t size = convolve_size(a.size(), b.size(), options);
  const std::size_t products = std::max<std::size_t>(std::min(a.size(), b.size()), 1);
  const std::size_t words =
      (bit_length(largest_a | 1) + bit_length(largest_b | 1) + std::bit_width(products - 1)) / 64 + 1;
  require_host_memory(u128{size} * words * sizeof(std::uint64_t), "the convolution");
  WideIntegers result{words, zeros<std::uint64_t>(size * words)};
  if (a.empty() || b.empty()) return result;
  const PrimeSet& set = PrimeSet::holding(products, largest_a, largest_b, true);
  multiply_exactly(a, b, shaped(result.data, {size, words}).at(1, 0), set, options,
                   [&](const uint64_t* digits, size_t pitch, size_t first, size_t count) {
                     write_terms(set.radix(), digits, pitch, count, words, &result.data[first * words]);
                   });
  return result;
}

}  // namespace

void multiply_exactly(View a, View b, const View& out, const PrimeSet& set, const ConvolveOptions& options,
                      const DigitSink& sink) {
  Site site(options.device, nullptr);
  const Layout layout = *layout_of({a.shape[0].size, b.shape[0].size, options.wrap, 1, site.is_gpu()});
  const Product<uint64_t> product{layout, set.primes(), std::nullopt};
  const auto here = [&](const View& operand) {
    return product.writes_early(1, site.is_gpu()) && overlap(operand, out) ? site.copy_of(operand)
                                                                           : site.input(operand);
  };
  const bool is_square = same_array(a, b);
  a = here(a);
  b = is_square ? a : here(b);
  const size_t primes = set.primes().size();
  const size_t size = out.shape[0].size;
  const View digits = site.is_gpu() ? site.temporary({primes, size}, Element::of<uint64_t>()) : out;
  std::byte* scratch =
      site.is_gpu() ? site.temporary({product.scratch_bytes(1)}, Element::of<std::uint8_t>()).data : nullptr;
  product.run(Terms::of(a), Terms::of(b), Terms::of(digits), scratch, site,
              [&](const Residues<uint64_t>& residues, const Terms& part) {
                set.to_digits(residues, part.rows, part.count, site);
                for (size_t i = 0; site.is_gpu() && i < primes; ++i) {
                  store(residues.from(i, 0).terms(part.rows, part.count), part.slice(i * size, part.count),
                        site);
                }
                for (size_t row = 0; !site.is_gpu() && row < part.rows; ++row) {
                  sink(residues.row(0, row), residues.prime_pitch,
                       (part.rows_from(row, 1).data - out.data) / part.stride, part.count);
                }
              });
  if (!site.is_gpu()) return;
  Site host(Device::cpu(), nullptr);
  const auto* words = reinterpret_cast<const uint64_t*>(host.input(digits).data);
  constexpr size_t part = 1 << 14;
  parallel_for((size + part - 1) / part, threads(), [&](size_t i, int /*worker*/) {
    sink(words + i * part, size, i * part, std::min(part, size - i * part));
  });
}

}  // namespace detail

WideIntegers convolve_exact(std::span<const std::int64_t> a, std::span<const std::int64_t> b,
                            const ConvolveOptions& options) {
  return detail::exact_product(a, b, options);
}

WideIntegers convolve_exact(std::span<const i128> a, std::span<const i128> b,
                            const ConvolveOptions& options) {
  return detail::exact_product(a, b, options);
}

}  // namespace moduli
