// Reduces angles by the true 2 pi. Which of three methods a lane takes depends on its own value alone.
#pragma once

#include "moduli/core/floating/far_turns.hpp"
#include "moduli/core/floating/parts.hpp"

namespace moduli::detail {

template <class V>
inline constexpr typename V::Lane half_turn = FormatOf<V>::turn_high / 2;

/// Just below 3 pi.
template <class V>
inline constexpr typename V::Lane one_turn_limit = 9.375;

/// Within that limit. The first difference is exact, and the missing part of 2 pi is under 0.5 ULP of any
/// result.
template <class V>
MODULI_INLINE constexpr V less_one_turn(const V& x) {
  const V sign = sign_of(x);
  return choose(half_turn<V> < abs(x),
                x - (sign ^ FormatOf<V>::turn_high) - (sign ^ FormatOf<V>::turn_middle), x);
}

/// Cody and Waite's method, with 2 pi in three parts and one rounding that counts.
template <class V>
MODULI_INLINE constexpr V less_many_turns(const V& x) {
  using F = FormatOf<V>;
  // Below it, the error of x 2^(2 - 3 digits) is small beside the least result: 2^-59, or for floats 2^-27.
  constexpr auto limit = power_in < V, F::digits == 24 ? 17 : 40 > ;
  const V turns = nearest_to_product(x, V(1 / F::turn_high));
  const V exact = V::fma(-turns, F::turn_high, x);
  const V middle = turns * F::turn_middle;
  const V low = V::fma(turns, F::turn_low, V::fma(turns, F::turn_middle, -middle));
  const V rough = exact - middle;
  const V result = rough + (exact - rough - middle - low);

  // A count that is off by one leaves pi or more.
  const auto is_near = abs(x) <= one_turn_limit<V>;
  const auto is_settled = is_near || (abs(x) < limit && abs(result) < half_turn<V>);
  const V settled = choose(is_near, less_one_turn(x), result);
  return V::all(is_settled) ? settled : x.template each<FarTurns>(!is_settled, settled);
}

template <class V>
MODULI_INLINE constexpr V wrapped(const V& x) {
  return V::all(abs(x) <= one_turn_limit<V>) ? less_one_turn(x) : less_many_turns(x);
}

template <class V>
MODULI_INLINE constexpr V wrapped_difference(const V& a, const V& b) {
  V difference = a - b;
  if (V::all(abs(difference) <= one_turn_limit<V>)) return less_one_turn(difference);
  if (!V::all(is_finite(difference))) {
    const auto overflows = !is_finite(difference) && is_finite(a) && is_finite(b);
    difference =
        a.template each<FarTurns>(overflows, difference) - b.template each<FarTurns>(overflows, V(0));
  }
  return less_many_turns(difference);
}

/// The root of a^2 + b^2, which neither overflows nor underflows on the way.
template <class V>
MODULI_INLINE constexpr V length_of(const V& a, const V& b) {
  constexpr int most = FormatOf<V>::max_exponent;
  const V square = V::fma(a, a, b * b);
  const auto is_small = square < power_in<V, FormatOf<V>::digits - most>;
  const auto is_large = square == FormatOf<V>::infinity;
  if (V::all(!(is_small || is_large))) return square.square_root();
  constexpr auto up = power_in<V, most / 2 + FormatOf<V>::digits + 2>;
  const V scale = choose(is_small, V(up), choose(is_large, V(1 / up), V(1)));
  const V x = a * scale;
  const V y = b * scale;
  return V::fma(x, x, y * y).square_root() * choose(is_small, V(1 / up), choose(is_large, V(up), V(1)));
}

template <class V>
MODULI_INLINE constexpr V angular_distance(const V& eta1, const V& phi1, const V& eta2, const V& phi2) {
  return length_of(eta1 - eta2, wrapped_difference(phi1, phi2));
}

}  // namespace moduli::detail
