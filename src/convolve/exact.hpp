// Products of polynomials over the integers, as far as their mixed-radix digits on the host.
#pragma once

#include <array>

#include "convolve/primes.hpp"
#include "moduli/convolve.hpp"

namespace moduli::detail {

class ExactProduct {
 public:
  /// Of two host arrays that are not empty, whose magnitudes are at most these.
  ExactProduct(const View& a, const View& b, u128 largest_a, u128 largest_b, const ConvolveOptions& options);

  /// Calls use(first, count, terms) on each part, from any thread. terms(j) is term first + j, in at least as
  /// many words of two's complement as it needs.
  template <class Use>
  void for_each_part(const Use& use) const {
    detail::for_each_part(*products_, [&](std::size_t first, std::size_t count) {
      const View digits = products_->slice(-1, first, count);
      if (!has_digits_) radix_->to_digits(digits, nullptr);
      with_count<1>([&]<int Count>(std::integral_constant<int, Count> /*count*/) {
        use(first, count, Terms<Count>(*radix_, digits));
      });
    });
  }

 private:
  template <int Count>
  class Terms {
   public:
    Terms(const MixedRadix& radix, const View& digits) {
      for (int i = 0; i < Count; ++i) {
        rows_[i] = reinterpret_cast<const std::uint64_t*>(digits.at(0, i).data);
        primes_[i] = static_cast<std::uint64_t>(radix.moduli()[i]);
        excess_[i] = static_cast<std::uint64_t>(radix.excess(i));
      }
    }

    /// By Horner's rule, which takes one more word with each digit.
    MODULI_INLINE std::array<std::uint64_t, Count> unsigned_term(std::size_t j) const {
      return value_of([&](int i) { return rows_[i][j]; });
    }

    std::array<std::uint64_t, Count> operator()(std::size_t j) const {
      std::array<std::uint64_t, Count> words = unsigned_term(j);
      const std::array<std::uint64_t, Count> excess = value_of([&](int i) { return excess_[i]; });
      u128 borrow = 0;
      for (int k = 0; k < Count; ++k) {
        borrow = u128{words[k]} - excess[k] - (borrow >> 127);
        words[k] = static_cast<std::uint64_t>(borrow);
      }
      return words;
    }

   private:
    template <class Digit>
    MODULI_INLINE std::array<std::uint64_t, Count> value_of(const Digit& digit) const {
      std::array<std::uint64_t, Count> words{};
      MODULI_UNROLL
      for (int used = 0; used < Count; ++used) {
        const int i = Count - 1 - used;
        std::uint64_t carry = digit(i);
        MODULI_UNROLL
        for (int k = 0; k < used; ++k) {
          const Wide<std::uint64_t> sum = mul_wide(words[k], primes_[i]) + Wide<std::uint64_t>{0, carry};
          words[k] = sum.low;
          carry = sum.high;
        }
        words[used] = carry;
      }
      return words;
    }

    const std::uint64_t* rows_[Count];
    std::uint64_t primes_[Count];
    std::uint64_t excess_[Count];
  };

  template <int Count, class Body>
  void with_count(const Body& body) const {
    if constexpr (Count < most_primes) {
      if (radix_->moduli().size() > Count) return with_count<Count + 1>(body);
    }
    body(std::integral_constant<int, Count>());
  }

  Site host_{Device::cpu(), nullptr};
  const MixedRadix* radix_;
  std::optional<View> products_;
  bool has_digits_;
};

}  // namespace moduli::detail
