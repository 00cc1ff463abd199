#include "verify/tables.hpp"

#include <gmpxx.h>

#include <array>
#include <utility>

namespace moduli::verify {
namespace {

constexpr int point = 1344;  // Bits after the point: 128 more than turns_per_radian holds.

/// atan(p / q), by Euler's series. For p <= q a term is under half of the one before.
mpz_class arctangent(unsigned p, unsigned q) {
  const unsigned long norm = p * p + q * q;
  mpz_class term = (mpz_class(p * q) << point) / norm;
  mpz_class sum = 0;
  for (unsigned long n = 2; term != 0; n += 2) {
    sum += term;
    term = term * (n * p * p) / ((n + 1) * norm);
  }
  return sum;
}

template <class T>
Accurate<T> to_real(const mpz_class& fixed) {
  constexpr int kept = 128;
  const mpz_class top = fixed >> (point - kept);
  const double high = top.get_d();
  return scaled(Accurate<T>(high) + Accurate<T>(mpz_class(top - mpz_class(high)).get_d()), -kept);
}

/// The n below `limit` that takes n * x nearest to an integer: a denominator of x's continued fraction.
mpz_class best_multiplier(const mpz_class& x, const mpz_class& limit) {
  mpz_class larger = mpz_class(1) << point;
  mpz_class smaller = x % larger;
  mpz_class before = 0;
  mpz_class best = 1;
  while (true) {
    mpz_class next = larger / smaller * best + before;
    if (next >= limit) return best;
    before = std::exchange(best, std::move(next));
    larger %= smaller;
    std::swap(larger, smaller);
  }
}

template <class T>
void fill_specials(Tables<T>& tables) {
  using Limits = std::numeric_limits<T>;
  const auto pi = static_cast<T>(to_double(tables.pi));
  const T no_fraction = Format<T>::leading_one;
  const std::array<T, Tables<T>::special_count / 8> magnitudes = {0,
                                                                  Limits::denorm_min(),
                                                                  Limits::min(),
                                                                  1,
                                                                  pi,
                                                                  Limits::max(),
                                                                  Limits::infinity(),
                                                                  Limits::quiet_NaN(),
                                                                  0.5,
                                                                  1.5,
                                                                  2.5,
                                                                  pi / 2,
                                                                  2 * pi,
                                                                  no_fraction,
                                                                  0x1p31,
                                                                  0x1p63};
  T* next = tables.specials;
  for (const int steps : {0, 1, -1, 2}) {
    for (const T magnitude : magnitudes) {
      *next++ = stepped(magnitude, steps);
      *next++ = stepped(-magnitude, steps);
    }
  }
}

template <class T>
Tables<T> compute_tables() {
  Tables<T> tables{};
  for (int k = 0; k <= tables.arctangent_steps; ++k) {
    tables.arctangents[k] = to_real<T>(arctangent(k, tables.arctangent_steps));
  }
  const mpz_class pi = 4 * arctangent(1, 1);
  tables.pi = to_real<T>(pi);

  const mpz_class turns_per_radian = (mpz_class(1) << 2 * point) / (2 * pi);
  for (int word = 0; word < tables.turn_words; ++word) {
    tables.turns_per_radian[word] = mpz_class(turns_per_radian >> (point - 64 * word)).get_ui();
  }
  for (int index = 0; index < tables.near_turn_count; ++index) {
    const int last_place = index + 1 - Format<T>::fraction_bits;
    const mpz_class turns_per_place = turns_per_radian << (64 + last_place) >> 64;
    const mpz_class significand = best_multiplier(turns_per_place, mpz_class(1) << Format<T>::precision);
    tables.near_turns[index] = static_cast<T>(scaled(significand.get_d(), last_place));
  }
  fill_specials(tables);
  return tables;
}

}  // namespace

template <class T>
const Tables<T>& tables_for() {
  static const Tables<T> tables = compute_tables<T>();
  return tables;
}

template const Tables<float>& tables_for();
template const Tables<double>& tables_for();

}  // namespace moduli::verify
