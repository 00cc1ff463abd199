// Angles in radians, on the host and in kernels. Each lies in [-T(pi), T(pi)] for all finite operands.
#pragma once

#include "moduli/core/floating/arctangent.hpp"
#include "moduli/core/floating/single.hpp"
#include "moduli/core/floating/turns.hpp"

namespace moduli::angles {

/// atan2(y, x), within 2 ULP.
template <RealOperand X, RealOperand Y>
MODULI_INLINE constexpr RealOf<X, Y> phi(X x, Y y) {
  using T = RealOf<X, Y>;
  return detail::Direction<detail::Single<T>>::of(detail::single<T>(x), detail::single<T>(y)).angle().value;
}

/// x itself up to T(pi), and else x less whole turns of the true 2 pi, within 1 ULP.
template <RealOperand X>
MODULI_INLINE constexpr RealOf<X> wrap(X x) {
  return detail::wrapped(detail::single<RealOf<X>>(x)).value;
}

/// wrap(a - b). If the difference overflows, each is wrapped first.
template <RealOperand A, RealOperand B>
MODULI_INLINE constexpr RealOf<A, B> delta_phi(A a, B b) {
  using T = RealOf<A, B>;
  return detail::wrapped_difference(detail::single<T>(a), detail::single<T>(b)).value;
}

/// What turns the first vector onto the second, within 4 ULP. A zero vector gives 0. Opposite vectors give pi
/// if the first one's phi is in [0, pi), and else -pi.
template <RealOperand X1, RealOperand Y1, RealOperand X2, RealOperand Y2>
MODULI_INLINE constexpr RealOf<X1, Y1, X2, Y2> signed_angle(X1 x1, Y1 y1, X2 x2, Y2 y2) {
  using T = RealOf<X1, Y1, X2, Y2>;
  return detail::relative_direction(detail::single<T>(x1), detail::single<T>(y1), detail::single<T>(x2),
                                    detail::single<T>(y2))
      .angle()
      .value;
}

/// hypot(eta1 - eta2, delta_phi(phi1, phi2))
template <RealOperand Eta1, RealOperand Phi1, RealOperand Eta2, RealOperand Phi2>
MODULI_INLINE constexpr RealOf<Eta1, Phi1, Eta2, Phi2> delta_r(Eta1 eta1, Phi1 phi1, Eta2 eta2, Phi2 phi2) {
  using T = RealOf<Eta1, Phi1, Eta2, Phi2>;
  return detail::angular_distance(detail::single<T>(eta1), detail::single<T>(phi1), detail::single<T>(eta2),
                                  detail::single<T>(phi2))
      .value;
}

}  // namespace moduli::angles
