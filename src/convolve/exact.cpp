#include "convolve/exact.hpp"

#include "platform/memory.hpp"

namespace moduli {
namespace detail {
namespace {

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
  ExactProduct(a, b, largest_a, largest_b, options)
      .for_each_part([&](std::size_t first, std::size_t count, const auto& terms) {
        for (std::size_t j = 0; j < count; ++j)
          std::copy_n(terms(j).begin(), words, &result.data[(first + j) * words]);
      });
  return result;
}

}  // namespace

ExactProduct::ExactProduct(const View& a, const View& b, u128 largest_a, u128 largest_b,
                           const ConvolveOptions& options)
    : has_digits_(options.device.is_cuda()) {
  Site gpu(options.device, nullptr);
  Site& site = has_digits_ ? gpu : host_;
  const View first = site.input(a);
  const Factors factors(first, same_array(a, b) ? first : site.input(b), options.wrap);
  radix_ = &primes_for(factors.layout, largest_a, largest_b, a.element.is_signed);
  const Shape sizes{factors.words(radix_->moduli().size())};
  if (!site.is_gpu()) require_host_memory(u128{sizes.size()} * sizeof(std::uint64_t), "the product");
  const View products =
      multiply_modulo(radix_->moduli(), factors, site.temporary(sizes, Element::of<std::uint64_t>()), site);
  if (has_digits_) radix_->to_digits(products, nullptr);
  products_ = host_.input(products);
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
