// What each operation does to one value, or to a vector of them. M is a Modulus, or a vector with its
// members.
#pragma once

#include "arrays/job.hpp"
#include "moduli/core/powers.hpp"

namespace moduli::detail {

/// 0 stands for 2^width.
template <Word T>
MODULI_INLINE Modulus<T> modulus_of(T word) {
  return word == 0 ? Modulus<T>::power_of_two(width<T>) : Modulus<T>(word);
}

/// The largest word that is not negative, where a value of this type is extended to `bytes` bytes.
template <Word T>
MODULI_INLINE T largest_positive(bool is_signed, int bytes = sizeof(T)) {
  return ~T{0} >> (width<T> - 8 * bytes + (is_signed ? 1 : 0));
}

template <class Words, Word T>
MODULI_INLINE Words magnitude_of(const Words& word, T positive) {
  return choose(Words(positive) < word, Words(2 * positive + 2) - word, word);
}

/// Operands are nearly always reduced already, and then this costs one comparison.
template <class M, class Words, Word T>
MODULI_INLINE Words canonical(const M& m, const Words& word, T positive) {
  const auto negative = Words(positive) < word;
  if (!MODULI_RARELY(any(negative || m.max() < word))) return word;
  Words rest = magnitude_of(word, positive);
  if (any(m.max() < rest)) rest = m.reduce(rest);
  return choose(negative, m.neg(rest), rest);
}

/// The light operations, on reduced operands.
template <Op op, class M, class Words>
MODULI_INLINE Words combine(const M& m, const Words& a, const Words& b, const Words& c) {
  if constexpr (op == Op::reduce) {
    return a;
  } else if constexpr (op == Op::add) {
    return m.add(a, b);
  } else if constexpr (op == Op::mul) {
    return m.mul(a, b);
  } else if constexpr (op == Op::mul_add) {
    return m.add(m.mul(a, b), c);
  } else {
    return m.sub(a, b);
  }
}

/// A reduced base to the power of the limbs, or if there are none of `exponent`.
template <class M, class Words>
MODULI_INLINE Words raise(const M& m, const Words& base, const Words& exponent, const std::uint64_t* limbs,
                          std::size_t count) {
  const auto limb = [&](std::size_t k) { return count == 0 ? exponent : Words(limbs[k]); };
  return power(m.residue(base), m.residue(Words(1)), count == 0 ? 1 : count, limb).value();
}

/// Calls body(std::integral_constant<E, value>), with the value among those from First to Last.
template <auto First, auto Last, class E, class Body>
auto with_constant(E value, const Body& body) {
  if constexpr (First != Last) {
    if (value != First) return with_constant<static_cast<E>(static_cast<int>(First) + 1), Last>(value, body);
  }
  return body(std::integral_constant<E, First>());
}

/// Calls body(T{}) with the word of so many bytes.
template <class Body>
auto with_word(int bytes, const Body& body) {
  if (bytes <= 4) return body(std::uint32_t{});
  return bytes == 8 ? body(std::uint64_t{}) : body(u128{});
}

/// Calls body(I{}) with the integer type.
template <class Body>
MODULI_INLINE void with_type(Element type, const Body& body) {
  switch (type.bytes) {
    case 1:
      return type.is_signed ? body(std::int8_t{}) : body(std::uint8_t{});
    case 2:
      return type.is_signed ? body(std::int16_t{}) : body(std::uint16_t{});
    case 4:
      return type.is_signed ? body(std::int32_t{}) : body(std::uint32_t{});
    case 8:
      return type.is_signed ? body(std::int64_t{}) : body(std::uint64_t{});
    default:
      return body(u128{});  // Nothing is wider, so its sign is never extended.
  }
}

}  // namespace moduli::detail
