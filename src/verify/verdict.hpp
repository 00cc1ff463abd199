// Whether the result of one case is right.
#pragma once

#include "verify/angle_reference.hpp"
#include "verify/cases.hpp"

namespace moduli::verify {

template <class S>
struct Answer {
  typename S::Result result;
  typename S::Second second = 0;
};

template <class S>
struct Verdict {
  Answer<S> expected;
  double error = 0;  ///< In ULP
  bool passed = true;
  bool skipped = false;
};

template <class S, class T = typename S::Operand>
MODULI_INLINE Verdict<S> ieee_expectation(T x, T y) {
  using namespace reference;
  constexpr Function f = S::function;
  constexpr Rounding rule =
      f == Function::ceil                                                       ? Rounding::up
      : f == Function::floor                                                    ? Rounding::down
      : f == Function::round || f == Function::lround || f == Function::llround ? Rounding::ties_away
      : f == Function::trunc || f == Function::modf || f == Function::fmod      ? Rounding::to_zero
                                                                                : Rounding::ties_to_even;
  if constexpr (f == Function::fdim) {
    return {{reference::fdim(x, y)}};
  } else if constexpr (f == Function::floor_mod) {
    return {{floor_mod(x, y)}};
  } else if constexpr (f == Function::remquo) {
    const Division<T> division = divide<rule>(x, y);
    return {{division.remainder, division.quotient}};
  } else if constexpr (S::arity == 2) {
    return {{divide<rule>(x, y).remainder}};
  } else if constexpr (f == Function::modf) {
    return {{fraction(x), rounded<rule>(x)}};
  } else if constexpr (S::form == Form::to_integer) {
    return {.expected = {to_long(rounded<rule>(x))}, .skipped = !fits_long(rounded<rule>(x))};
  } else {
    return {{rounded<rule>(x)}};
  }
}

/// C asks only for the quotient's sign and low three bits.
MODULI_INLINE bool c_allows_quotient(int quotient, int expected, bool negative) {
  return (quotient == 0 || (quotient < 0) == negative) && (std::int64_t{quotient} - expected) % 8 == 0;
}

/// `is_moduli` asks for what moduli promises where C leaves the result open.
template <class S, class T = typename S::Operand>
MODULI_INLINE Verdict<S> judge_ieee(T x, T y, Answer<S> answer, bool is_moduli) {
  Verdict<S> verdict = ieee_expectation<S>(x, y);
  verdict.skipped = verdict.skipped && !is_moduli;
  if (verdict.skipped) return verdict;
  const Answer<S> expected = verdict.expected;
  if constexpr (S::function == Function::remquo) {
    const bool negative = sign_bit(x) != sign_bit(y);
    if (is_nan(expected.result) ||
        (!is_moduli && c_allows_quotient(answer.second, expected.second, negative))) {
      answer.second = expected.second;
    }
  }
  verdict.passed = identical(answer.result, expected.result) && identical(answer.second, expected.second);
  if (!verdict.passed) {
    verdict.error =
        greater(distance(answer.result, expected.result), distance(answer.second, expected.second));
  }
  return verdict;
}

template <class S, class T = typename S::Operand>
MODULI_FN Verdict<S> measure(T result, const reference::Target<T>& target, const Tables<T>& tables) {
  const double error = target.error_of(result);
  if (target.is_fixed) return {{target.nearest}, error, error == 0};
  const bool in_range =
      S::function == Function::delta_r || magnitude_bits(result) <= bits_of(reference::rounded_pi(tables));
  // atan2 keeps the sign of y even where it underflows.
  const bool signed_well = S::function != Function::phi || sign_bit(result) == sign_bit(target.nearest);
  return {{target.nearest}, error, error <= tolerance_of(S::function) && in_range && signed_well};
}

/// Neighbouring values, any of which a step on the way to a result may give.
template <class T>
struct Choices {
  T first;
  int count = 1;
};

template <class T>
MODULI_FN Choices<T> allowed_wraps(T x, const Tables<T>& tables) {
  const reference::Target<T> target = reference::wrap(x, tables);
  if (target.is_fixed) return {target.nearest};
  const auto allowed = [&](int steps) {
    const T value = stepped(target.nearest, steps);
    return measure<Signature<Function::wrap, Form::unary, T>>(value, target, tables).passed ? 1 : 0;
  };
  // Just above a power of two, one ULP reaches two values below it.
  const int below = allowed(-1) + allowed(-2);
  return {stepped(target.nearest, -below), below + 1 + allowed(1)};
}

template <class S>
MODULI_FN void keep_better(Verdict<S>& best, const Verdict<S>& other) {
  if (other.passed != best.passed ? other.passed : other.error <= best.error) best = other;
}

/// delta_phi and delta_r are defined through rounded wraps. A result passes if any allowed ones lead to it.
template <class S, class T = typename S::Operand>
MODULI_FN Verdict<S> judge_difference(T eta, T phi1, T phi2, T result, const Tables<T>& tables) {
  const bool overflows = is_finite(phi1) && is_finite(phi2) && !is_finite(phi1 - phi2);
  const Choices<T> a = overflows ? allowed_wraps(phi1, tables) : Choices<T>{phi1};
  const Choices<T> b = overflows ? allowed_wraps(phi2, tables) : Choices<T>{phi2};
  Verdict<S> best{{}, infinity<double>(), false};
  for (int i = 0; i < a.count * b.count; ++i) {
    const T difference = stepped(a.first, i / b.count) - stepped(b.first, i % b.count);
    if constexpr (S::function == Function::delta_phi) {
      keep_better(best, measure<S>(result, reference::wrap(difference, tables), tables));
    } else {
      const Choices<T> wraps = allowed_wraps(difference, tables);
      for (int k = 0; k < wraps.count; ++k) {
        keep_better(best, measure<S>(result, reference::length(eta, stepped(wraps.first, k)), tables));
      }
    }
  }
  return best;
}

template <class S, class T = typename S::Operand>
MODULI_INLINE Verdict<S> judge_case(const Operands<T>& operands, Answer<S> answer, bool is_moduli,
                                    const Tables<T>& tables) {
  const T* x = operands.values;
  if constexpr (S::function == Function::phi) {
    return measure<S>(answer.result, reference::phi(x[0], x[1], tables), tables);
  } else if constexpr (S::function == Function::wrap) {
    return measure<S>(answer.result, reference::wrap(x[0], tables), tables);
  } else if constexpr (S::function == Function::signed_angle) {
    const reference::Target<T> target = reference::signed_angle(x[0], x[1], x[2], x[3], tables);
    return measure<S>(is_zero(answer.result) ? 0 : answer.result, target, tables);
  } else if constexpr (S::function == Function::delta_phi) {
    return judge_difference<S>(T{0}, x[0], x[1], answer.result, tables);
  } else if constexpr (S::function == Function::delta_r) {
    return judge_difference<S>(x[0] - x[2], x[1], x[3], answer.result, tables);
  } else {
    return judge_ieee<S>(x[0], x[1], answer, is_moduli);
  }
}

}  // namespace moduli::verify
