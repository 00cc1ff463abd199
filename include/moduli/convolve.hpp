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

/// That of the result: the last axis has convolve_size terms, and the others broadcast.
Shape convolve_shape(const Shape& a, const Shape& b, const ConvolveOptions& options = {});

/// The polynomials lie along the last axis. They need not be reduced, and the output may overlap them.
/// On a GPU, this returns once the work is queued on the stream.
void convolve(const View& a, const View& b, const Output& out, AnyModulus modulus,
              const ConvolveOptions& options = {}, Stream stream = nullptr);

inline void convolve(const View& a, const View& b, const Output& out, AnyModulus modulus, Stream stream) {
  convolve(a, b, out, modulus, ConvolveOptions{}, stream);
}

/// The result is of the unsigned word that is as wide as the operands' type.
template <std::ranges::contiguous_range A, Integer I = std::ranges::range_value_t<A>>
std::vector<detail::WordFor<I>> convolve(const A& a, std::type_identity_t<std::span<const I>> b,
                                         AnyModulus modulus, const ConvolveOptions& options = {}) {
  auto out = detail::zeros<detail::WordFor<I>>(convolve_size(std::size(a), b.size(), options));
  convolve(a, b, out, modulus, options);
  return out;
}

std::size_t convolve_workspace_bytes(const Shape& a, const Shape& b, AnyModulus modulus,
                                     const ConvolveOptions& options = {});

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
