// How the core reports that there is no answer, on the host and in a kernel.
#pragma once

#include <optional>
#include <stdexcept>
#include <type_traits>

#include "moduli/core/config.hpp"

namespace moduli {
namespace detail {

/// Throws on the host, traps in a kernel, and stops the compiler in a constant expression.
template <class Error>
[[noreturn]] MODULI_FN void fail([[maybe_unused]] const char* message) {
#if defined(__CUDA_ARCH__)
  __trap();
  __builtin_unreachable();
#elif MODULI_IN_KERNEL
  __builtin_trap();
#else
  throw Error(message);
#endif
}

}  // namespace detail

/// A value or nothing. It converts to std::optional, which a kernel cannot use.
template <class T>
class Optional {
 public:
  constexpr Optional() = default;
  MODULI_FN constexpr Optional(T value) : value_(value), present_(true) {}

  [[nodiscard]] MODULI_FN constexpr bool has_value() const { return present_; }
  MODULI_FN constexpr explicit operator bool() const { return present_; }
  /// std::domain_error if there is none.
  [[nodiscard]] MODULI_FN constexpr T value() const { return **this; }
  [[nodiscard]] MODULI_FN constexpr T value_or(T otherwise) const { return present_ ? value_ : otherwise; }
  MODULI_FN constexpr const T& operator*() const {
    if (!present_) {
      detail::fail<std::domain_error>(
          "there is no inverse: use a number that shares no factor with the modulus");
    }
    return value_;
  }
  MODULI_FN constexpr const T* operator->() const { return &**this; }
  constexpr operator std::optional<T>() const { return present_ ? std::optional<T>(value_) : std::nullopt; }

  MODULI_FN friend constexpr bool operator==(const Optional& a, const Optional& b) {
    return a.present_ == b.present_ && (!a.present_ || a.value_ == b.value_);
  }
  MODULI_FN friend constexpr bool operator==(const Optional& a, std::nullopt_t /*none*/) {
    return !a.present_;
  }

 private:
  T value_{};
  bool present_ = false;
};

}  // namespace moduli
