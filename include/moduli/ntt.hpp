// The number-theoretic transform: ntt(a)[k] = sum over j of a[j] * (s * w^k)^j mod p.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "moduli/arguments.hpp"
#include "moduli/device.hpp"
#include "moduli/view.hpp"

namespace moduli {

/// The ring of a product: modulo x^n - 1, or modulo x^n + 1.
enum class Wrap { cyclic, negacyclic };

/// The order of the transformed side. The other side is always natural.
enum class Order { natural, bit_reversed };

inline constexpr std::size_t max_transform_length = std::size_t{1} << 30;

struct NttOptions {
  Wrap wrap = Wrap::cyclic;
  Order order = Order::natural;
  /// Cyclic: w, of order n; by default g^((p-1)/n), with g the least primitive root.
  /// Negacyclic: s, of order 2n, and w is its square; by default the least such number.
  std::optional<AnyInteger> root = std::nullopt;
  /// Cyclic only: s.
  AnyInteger shift = 1;
  /// Where host data is worked on. A DeviceSpan is worked on where it lives.
  Device device = Device::cpu();
  /// A forward transform may leave its results anywhere below 4p, and not the same on every back end.
  bool lazy = false;
};

namespace detail {
template <class T>
class NttPlan;
class PreparedRows;
}  // namespace detail

/// A plan: immutable, cheap to copy, and safe to share between threads.
/// Every call works in place on any multiple of n values, which need not be reduced.
template <ArrayWord T>
class Ntt {
 public:
  Ntt(Natural<std::size_t> length, AnyModulus prime, const NttOptions& options = {});

  [[nodiscard]] std::size_t length() const;
  [[nodiscard]] T prime() const;
  /// The root in use, as NttOptions::root means it.
  [[nodiscard]] T root() const;

  void forward(std::span<T> values) const;
  void inverse(std::span<T> values) const;
  /// Each row becomes its square modulo x^n - s^n.
  void square(std::span<T> values) const;
  /// Each row is multiplied by the same row of `others`, or by all of `others` if that is one row.
  void multiply(std::span<T> values, std::span<const T> others) const;

  // On a GPU. These return once the work is queued on the stream.
  void forward(DeviceSpan<T> values, Stream stream = nullptr) const;
  void inverse(DeviceSpan<T> values, Stream stream = nullptr) const;
  void square(DeviceSpan<T> values, Stream stream = nullptr) const;
  void multiply(DeviceSpan<T> values, DeviceSpan<const T> others, Stream stream = nullptr) const;
  void multiply(DeviceSpan<T> values, DeviceSpan<const T> others, Workspace workspace,
                Stream stream = nullptr) const;

  /// The scratch with which multiply works on so many rows at once. One row's worth serves any batch,
  /// unless `others` overlaps `values`: then all its rows must fit.
  [[nodiscard]] std::size_t workspace_bytes(std::size_t rows = 1) const;

 private:
  std::shared_ptr<const detail::NttPlan<T>> plan_;
  Wrap wrap_;
  Device device_;
  bool lazy_;
};

/// Transforms the last axis of any array, with a cached plan. The primes broadcast to the other axes.
void ntt(const View& a, const Output& out, const Moduli& primes, const NttOptions& options = {},
         Stream stream = nullptr);
void intt(const View& a, const Output& out, const Moduli& primes, const NttOptions& options = {},
          Stream stream = nullptr);

/// Low-degree extension along the last axis. `a` holds polynomials' values at the roots of unity, in natural
/// order. `out`, whose length is a multiple of that, gets their transforms with the options.
void extend(const View& a, const Output& out, const Moduli& primes, const NttOptions& options = {},
            Stream stream = nullptr);

/// Polynomials along the last axis, transformed once to be multiplied often. It holds its own copy, on their
/// GPU or that of the options, and is immutable, cheap to copy, and safe to share between threads.
class Prepared {
 public:
  /// The options give the ring, as for a transform. The primes broadcast to the other axes.
  Prepared(const View& b, const Moduli& primes, const NttOptions& options = {}, Stream stream = nullptr);

  [[nodiscard]] const Shape& shape() const;
  /// Both `a` and the polynomials broadcast to the output, which may overlap `a`.
  void multiply(const View& a, const Output& out, Stream stream = nullptr) const;

 private:
  std::shared_ptr<const detail::PreparedRows> rows_;
};

}  // namespace moduli
