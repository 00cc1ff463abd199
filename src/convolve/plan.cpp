// convolve's calls: check the arguments, choose the transforms, then hand the job to a back end.
#include <algorithm>
#include <bit>
#include <string>

#include "convolve/transforms.hpp"
#include "moduli/convolve.hpp"
#include "moduli/core/prime.hpp"
#include "ntt/spans.hpp"
#include "platform/memory.hpp"

namespace moduli {
namespace detail {
namespace {

using std::uint32_t;
using std::uint64_t;

Layout layout_of(std::size_t size_a, std::size_t size_b, std::optional<Wrap> wrap) {
  const std::size_t longer = std::max(size_a, size_b);
  const std::size_t linear = size_a == 0 || size_b == 0 ? 0 : size_a + size_b - 1;
  const std::size_t size = wrap ? longer : linear;
  // A power of two is wrapped by the transform itself.
  const std::size_t terms = wrap && std::has_single_bit(size) ? size : std::max(size, linear);
  if (std::max(longer, terms) > max_transform_length) {
    throw std::invalid_argument("a product of " + std::to_string(size_a) + " by " + std::to_string(size_b) +
                                " terms is too long: split it into products of at most 2^30 terms");
  }
  return {size_a, size_b, size, std::bit_ceil(terms), terms - size, wrap.value_or(Wrap::cyclic)};
}

int bits_of(u128 x) { return x == 0 ? 0 : bit_length(x); }

/// Every term of the result is below 2 to this power in magnitude.
int term_bits(const Layout& layout, u128 largest_a, u128 largest_b) {
  const std::size_t products = std::max<std::size_t>(std::min(layout.size_a, layout.size_b), 1);
  return bits_of(largest_a) + bits_of(largest_b) + bits_of(products - 1);
}

auto transforms_for(const Layout& layout, const MixedRadix& radix) {
  std::vector<std::shared_ptr<const NttPlan<uint64_t>>> transforms;
  transforms.reserve(radix.count);
  for (int i = 0; i < radix.count; ++i) transforms.push_back(cached_transform(layout, radix.primes[i]));
  return transforms;
}

/// One transform, on the narrowest words that hold the prime.
template <class T, class W = uint32_t>
AnyJob direct_job(const Layout& layout, const T* a, const T* b, T* out, const Modulus<T>& modulus) {
  const auto prime = static_cast<W>(modulus.value());
  if constexpr (sizeof(W) < sizeof(T)) {
    if (prime != modulus.value()) return direct_job<T, Twice<W>>(layout, a, b, out, modulus);
  }
  return DirectJob<T, W>{layout, {cached_transform(layout, prime)}, a, b, modulus, {prime, out}};
}

template <class T>
AnyJob modular_job(const Layout& layout, const T* a, const T* b, T* out, const Modulus<T>& modulus) {
  const T largest = modulus.max();
  const std::size_t order = layout.length * (layout.transform_wrap() == Wrap::negacyclic ? 2 : 1);
  if (largest % order == 0 && is_prime(modulus.value())) return direct_job(layout, a, b, out, modulus);

  StoreResidue<T> store{radix_for(term_bits(layout, largest, largest)), modulus, {modulus.reduce(1)}, out};
  for (int i = 1; i < store.radix.count; ++i) {
    store.weights[i] = modulus.mul(store.weights[i - 1], store.radix.primes[i - 1]);
  }
  return ResidueJob<T>{layout, transforms_for(layout, store.radix), a, b, modulus, store};
}

std::size_t scratch_bytes(const AnyJob& job) {
  return std::visit(
      []<class J>(const J& planned) { return planned.scratch_words() * sizeof(typename J::TransformWord); },
      job);
}

Layout checked_layout(std::size_t size_a, std::size_t size_b, std::size_t size,
                      const ConvolveOptions& options) {
  const Layout layout = layout_of(size_a, size_b, options.wrap);
  if (size == layout.size) return layout;
  throw std::invalid_argument("the output has " + std::to_string(size) + " values: give it " +
                              std::to_string(layout.size));
}

/// Runs make_job(a, b, out) on host data, which is copied to a GPU and back if the device is one.
template <class In, class Out, class MakeJob>
void run_on(Device device, std::span<const In> a, std::span<const In> b, std::span<Out> out,
            const MakeJob& make_job) {
  require(device);
  if (out.empty()) return;
  if (!device.is_cuda()) return convolve_on_cpu(make_job(a.data(), b.data(), out.data()));
  const bool square = a.data() == b.data() && a.size() == b.size();
  const DeviceArray<In> first(a, device);
  const DeviceArray<In> second(square ? std::span<const In>() : b, device);
  const DeviceArray<Out> result(out.size(), device);
  convolve_on_gpu(make_job(first.data(), (square ? first : second).data(), result.data()), device, {},
                  nullptr);
  device_copy(out.data(), result.data(), out.size_bytes());
}

template <class In>
WideIntegers exact_product(std::span<const In> a, std::span<const In> b, const ConvolveOptions& options) {
  const Layout layout = layout_of(a.size(), b.size(), options.wrap);
  const auto largest = [](std::span<const In> operand) {
    WordFor<In> all_bits = 0;
    for (const In x : operand) all_bits |= magnitude(x);
    return all_bits;
  };
  const int bits = term_bits(layout, largest(a), largest(b));
  const int words = bits / 64 + 1;
  require_host_memory(u128{layout.size} * words * sizeof(uint64_t), "the convolution");
  WideIntegers result{static_cast<std::size_t>(words), zeros<uint64_t>(layout.size * words)};
  run_on(options.device, a, b, std::span(result.data), [&](const In* first, const In* second, uint64_t* out) {
    const MixedRadix radix = radix_for(bits);
    return ExactJob<In>{layout, transforms_for(layout, radix), first,
                        second, Modulus<WordFor<In>>(1),       {radix, words, out}};
  });
  return result;
}

}  // namespace
}  // namespace detail

std::size_t convolve_size(std::size_t size_a, std::size_t size_b, const ConvolveOptions& options) {
  return detail::layout_of(size_a, size_b, options.wrap).size;
}

template <ArrayWord T>
void convolve(std::type_identity_t<std::span<const T>> a, std::type_identity_t<std::span<const T>> b,
              std::span<T> out, AnyModulus modulus, const ConvolveOptions& options) {
  const Modulus<T> m = modulus.in_words<T>();
  const auto layout = detail::checked_layout(a.size(), b.size(), out.size(), options);
  detail::run_on(options.device, a, b, out, [&](const T* first, const T* second, T* result) {
    return detail::modular_job(layout, first, second, result, m);
  });
}

template <ArrayWord T>
void convolve(std::type_identity_t<DeviceSpan<const T>> a, std::type_identity_t<DeviceSpan<const T>> b,
              DeviceSpan<T> out, AnyModulus modulus, const ConvolveOptions& options, Stream stream) {
  const Modulus<T> m = modulus.in_words<T>();
  const auto layout = detail::checked_layout(a.size(), b.size(), out.size(), options);
  if (out.empty()) return;
  const Device device = detail::gpu_of(out);
  detail::require_on(device, a);
  detail::require_on(device, b);
  const detail::AnyJob job = detail::modular_job(layout, a.data(), b.data(), out.data(), m);
  detail::require_workspace(options.workspace, detail::scratch_bytes(job), device, a, b, out);
  detail::convolve_on_gpu(job, device, options.workspace, stream);
}

template <ArrayWord T>
std::size_t convolve_workspace_bytes(std::size_t size_a, std::size_t size_b, AnyModulus modulus,
                                     const ConvolveOptions& options) {
  const T distinct[2] = {};  // A square would need less.
  return detail::scratch_bytes(detail::modular_job<T>(detail::layout_of(size_a, size_b, options.wrap),
                                                      &distinct[0], &distinct[1], nullptr,
                                                      modulus.in_words<T>()));
}

WideIntegers convolve_exact(std::span<const std::int64_t> a, std::span<const std::int64_t> b,
                            const ConvolveOptions& options) {
  return detail::exact_product(a, b, options);
}

WideIntegers convolve_exact(std::span<const i128> a, std::span<const i128> b,
                            const ConvolveOptions& options) {
  return detail::exact_product(a, b, options);
}

#define MODULI_INSTANTIATE_CONVOLVE(T)                                                           \
  template void convolve<T>(std::span<const T>, std::span<const T>, std::span<T>, AnyModulus,    \
                            const ConvolveOptions&);                                             \
  template void convolve<T>(DeviceSpan<const T>, DeviceSpan<const T>, DeviceSpan<T>, AnyModulus, \
                            const ConvolveOptions&, Stream);                                     \
  template std::size_t convolve_workspace_bytes<T>(std::size_t, std::size_t, AnyModulus,         \
                                                   const ConvolveOptions&);
MODULI_INSTANTIATE_CONVOLVE(std::uint32_t)
MODULI_INSTANTIATE_CONVOLVE(std::uint64_t)
MODULI_INSTANTIATE_CONVOLVE(u128)

}  // namespace moduli
