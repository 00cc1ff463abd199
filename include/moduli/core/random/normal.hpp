// Normal variates by inversion, as R draws them.
#pragma once

#include "moduli/core/floating/parts.hpp"
#include "moduli/core/floating/polynomial.hpp"

namespace moduli::detail {

/// -log(x) for x below 1/8, by the series of 2 atanh(s) with |s| below 0.172. The C library's differs by
/// device.
template <class V>
MODULI_INLINE constexpr V negated_logarithm(const V& x) {
  const Split<V> split(x);
  const V significand = split.significand();
  const auto is_high = 1.4140625 * all_whole<V> < significand;
  const V one = choose(is_high, V(2 * all_whole<V>), V(all_whole<V>));
  const V s = (one - significand) / (one + significand);
  const V series =
      polynomial<0>(s * s, 2., 2. / 3, 2. / 5, 2. / 7, 2. / 9, 2. / 11, 2. / 13, 2. / 15, 2. / 17, 2. / 19);
  const V exponent = split.exponent();
  return V::fma(choose(is_high, exponent + 1, exponent), -0x1.62e42fefa39efp-1, s * series);
}

// The quantile of p, between 0 and 1, is one of the three rational functions of Wichura's algorithm AS 241.

template <class V>
MODULI_INLINE constexpr auto is_in_a_tail(const V& p) {
  return 0.425 < abs(p - 0.5);
}

template <class V>
MODULI_INLINE constexpr V central_quantile(const V& p) {
  const V q = p - 0.5;
  const V r = V::fma(-q, q, 0.180625);
  return q *
         polynomial<0>(r, 3.3871328727963666080, 133.14166789178437745, 1971.5909503065514427,
                       13731.693765509461125, 45921.953931549871457, 67265.770927008700853,
                       33430.575583588128105, 2509.0809287301226727) /
         polynomial<0>(r, 1., 42.313330701600911252, 687.18700749205790830, 5394.1960214247511077,
                       21213.794301586595867, 39307.895800092710610, 28729.085735721942674,
                       5226.4952788528545610);
}

template <class V>
MODULI_INLINE constexpr V tail_quantile(const V& p) {
  const V depth = negated_logarithm(smaller(p, 1 - p)).square_root();
  const V near = depth - 1.6;
  V top = polynomial<0>(near, 1.42343711074968357734, 4.63033784615654529590, 5.76949722146069140550,
                        3.64784832476320460504, 1.27045825245236838258, 0.241780725177450611770,
                        0.0227238449892691845833, 7.74545014278341407640e-4);
  V bottom = polynomial<0>(near, 1., 2.05319162663775882187, 1.67638483018380384940, 0.689767334985100004550,
                           0.148103976427480074590, 0.0151986665636164571966, 5.47593808499534494600e-4,
                           1.05075007164441684324e-9);
  if (const auto is_near = depth <= 5; !V::all(is_near)) {
    const V far = depth - 5;
    top = choose(is_near, top,
                 polynomial<0>(far, 6.65790464350110377720, 5.46378491116411436990, 1.78482653991729133580,
                               0.296560571828504891230, 0.0265321895265761230930, 1.24266094738807843860e-3,
                               2.71155556874348757815e-5, 2.01033439929228813265e-7));
    bottom =
        choose(is_near, bottom,
               polynomial<0>(far, 1., 0.599832206555887937690, 0.136929880922735805310,
                             0.0148753612908506148525, 7.86869131145613259100e-4, 1.84631831751005468180e-5,
                             1.42151175831644588870e-7, 2.04426310338993978564e-15));
  }
  return top / bottom ^ sign_of(p - 0.5);
}

/// For a Single.
template <class V>
MODULI_INLINE constexpr V normal_quantile(const V& p) {
  return is_in_a_tail(p) ? tail_quantile(p) : central_quantile(p);
}

/// The p of two uniforms. Once in 2^54 their sum rounds up to 1, where R would give infinity.
template <class V>
MODULI_INLINE constexpr V fine_uniform(const V& first, const V& second) {
  return smaller((truncated(first * 0x1p27) + second) * 0x1p-27, V(1 - 0x1p-53));
}

}  // namespace moduli::detail
