// Products of polynomials of any lengths: modulo any number up to 2^128, or exactly over the integers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "moduli/arguments.hpp"
#include "moduli/device.hpp"
#include "moduli/ntt.hpp"
#include "moduli/runtime.hpp"

namespace moduli {

struct ConvolveOptions {
  /// By default the product is linear. Wrapped, it is taken modulo x^n - 1 or x^n + 1, n the longer length.
  std::optional<Wrap> wrap = std::nullopt;
  /// Where host data is worked on. A DeviceSpan is worked on where it lives.
  Device device = Device::cpu();
  /// For a call on DeviceSpans: see convolve_workspace_bytes.
  Workspace workspace = {};
};

/// The number of coefficients in the result. A linear product with an empty factor has none.
std::size_t convolve_size(std::size_t size_a, std::size_t size_b, const ConvolveOptions& options = {});

/// `out` has convolve_size values, and may overlap the inputs. The inputs need not be reduced.
template <ArrayWord T>
void convolve(std::type_identity_t<std::span<const T>> a, std::type_identity_t<std::span<const T>> b,
              std::span<T> out, AnyModulus modulus, const ConvolveOptions& options = {});

template <ArrayWord T>
void convolve(std::type_identity_t<std::span<const T>> a, std::type_identity_t<std::span<const T>> b,
              std::vector<T>& out, AnyModulus modulus, const ConvolveOptions& options = {}) {
  convolve(a, b, std::span(out), modulus, options);
}

/// The same on a GPU. Returns once the work is queued on the stream.
template <ArrayWord T>
void convolve(std::type_identity_t<DeviceSpan<const T>> a, std::type_identity_t<DeviceSpan<const T>> b,
              DeviceSpan<T> out, AnyModulus modulus, const ConvolveOptions& options, Stream stream = nullptr);

template <ArrayWord T>
void convolve(std::type_identity_t<DeviceSpan<const T>> a, std::type_identity_t<DeviceSpan<const T>> b,
              DeviceSpan<T> out, AnyModulus modulus, Stream stream = nullptr) {
  convolve(a, b, out, modulus, ConvolveOptions{}, stream);
}

template <ArrayWord T>
std::size_t convolve_workspace_bytes(std::size_t size_a, std::size_t size_b, AnyModulus modulus,
                                     const ConvolveOptions& options = {});

template <std::ranges::contiguous_range A, ArrayWord T = std::ranges::range_value_t<A>>
std::vector<T> convolve(const A& a, std::type_identity_t<std::span<const T>> b, AnyModulus modulus,
                        const ConvolveOptions& options = {}) {
  auto out = detail::zeros<T>(convolve_size(std::size(a), b.size(), options));
  convolve<T>(a, b, std::span(out), modulus, options);
  return out;
}

/// For other integers. Signed values are reduced as signed. The result is of the word of their width.
template <std::ranges::contiguous_range A, class I = std::ranges::range_value_t<A>>
requires(Integer<I> && !ArrayWord<I>) auto convolve(const A& a, std::type_identity_t<std::span<const I>> b,
                                                    AnyModulus modulus, const ConvolveOptions& options = {}) {
  using T = detail::WordFor<I>;
  const auto reduced = [m = modulus.in_words<T>()](std::span<const I> values) {
    auto residues = detail::zeros<T>(values.size());
    for (std::size_t j = 0; j < values.size(); ++j) residues[j] = m.reduce(values[j]);
    return residues;
  };
  return convolve(reduced(a), reduced(b), modulus, options);
}

/// For arrays of any type and stride, on any device.
void convolve_views(const View& a, const View& b, const Output& out, AnyModulus modulus,
                    const ConvolveOptions& options = {}, Stream stream = nullptr);

/// Signed integers of one width: each is `words` 64-bit words of two's complement, the low word first.
struct WideIntegers {
  std::size_t words = 1;
  std::vector<std::uint64_t> data;

  [[nodiscard]] std::size_t size() const { return data.size() / words; }
  [[nodiscard]] std::span<const std::uint64_t> operator[](std::size_t index) const {
    return std::span(data).subspan(index * words, words);
  }
  [[nodiscard]] std::string decimal(std::size_t index) const;
};

/// The product over the integers. The result is as wide as the inputs' largest values and lengths need.
WideIntegers convolve_exact(std::span<const std::int64_t> a, std::span<const std::int64_t> b,
                            const ConvolveOptions& options = {});
WideIntegers convolve_exact(std::span<const i128> a, std::span<const i128> b,
                            const ConvolveOptions& options = {});

}  // namespace moduli
