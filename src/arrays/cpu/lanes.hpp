// How a kernel holds a block's words: one at a time, or in vector registers.
#pragma once

#include "arrays/cpu/kernels.hpp"
#include "arrays/cpu/moduli.hpp"
#include "arrays/formulas.hpp"

namespace moduli::MODULI_ISA {

/// Bit k for lane k.
inline std::uint32_t lane_bits(bool mask) { return mask ? 1 : 0; }

template <class T>
struct OneWord {
  using Stored = T;
  using Lane = T;
  using Words = T;
  using Moduli = Modulus<T>;
  static constexpr std::size_t lanes = 1;

  MODULI_INLINE static T load(const T* words) { return MODULI_ISA::load<T>(words); }
  MODULI_INLINE static void store(T* words, T value) { MODULI_ISA::store(words, value); }
  template <class... Values>
  MODULI_INLINE static bool any_above(T limit, Values... values) {
    return ((values > limit) || ...);
  }
  MODULI_INLINE static Moduli moduli(T word) { return detail::modulus_of(word); }
};

#if MODULI_HAS_VECTORS
template <class T, Range range, int... Registers>
struct ManyWords {
  using Stored = T;
  using Lane = std::uint64_t;
  using Words = WordBatch<Registers...>;
  using Moduli = LaneModuli<Words, range>;
  static constexpr std::size_t lanes = Words::lanes;

  MODULI_INLINE static Words load(const T* words) { return Words::from(words); }
  MODULI_INLINE static void store(T* words, const Words& value) { value.to(words); }
  template <class... Values>
  MODULI_INLINE static bool any_above(Lane limit, const Values&... values) {
    return Words::any_above(limit, values...);
  }
  MODULI_INLINE static Moduli moduli(const Words& words) { return Moduli(words); }
  MODULI_INLINE static Moduli moduli(Lane word) { return Moduli(word); }
};

/// AVX2's sixteen registers hold no more than two products in flight.
template <class T, Range range>
using LightWords =
    std::conditional_t<vector_bytes == 64, ManyWords<T, range, 0, 1, 2, 3>, ManyWords<T, range, 0, 1>>;

/// A chain of products needs four registers in flight to hide their latency.
template <Range range>
using ChainWords = ManyWords<std::uint64_t, range, 0, 1, 2, 3>;

/// Calls body(std::integral_constant<Range, range>).
template <class Body>
MODULI_INLINE auto with_range(std::uint64_t largest_residue, const Body& body) {
  const Range range = range_of(largest_residue);
  if (range == Range::narrow) return body(std::integral_constant<Range, Range::narrow>());
  if (range == Range::wide) return body(std::integral_constant<Range, Range::wide>());
  return body(std::integral_constant<Range, Range::full>());
}

std::size_t find_primes(const detail::cpu::Block& block);
#endif

/// One of a block's arrays. It is a copy, which no store can change.
template <class L>
class Column {
 public:
  MODULI_INLINE explicit Column(const detail::cpu::Words& words)
      : positive(detail::largest_positive<typename L::Lane>(words.is_signed, sizeof(typename L::Stored))),
        data_(static_cast<typename L::Stored*>(words.data)),
        mask_(words.mask) {}

  MODULI_INLINE typename L::Words operator[](std::size_t i) const { return L::load(data_ + (i & mask_)); }
  MODULI_INLINE void set(std::size_t i, const typename L::Words& value) const {
    L::store(data_ + (i & mask_), value);
  }
  [[nodiscard]] MODULI_INLINE typename L::Lane first() const { return load<typename L::Stored>(data_); }

  const typename L::Lane positive;

 private:
  typename L::Stored* data_;
  std::size_t mask_;
};

}  // namespace moduli::MODULI_ISA
