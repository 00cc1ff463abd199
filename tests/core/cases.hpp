// Every operation of the core on one set of operands, for the host and for a kernel.
#pragma once

#include <array>
#include <vector>

#include "moduli/core.hpp"

namespace moduli::test {

enum Operation {
  reduce,
  reduce_signed,
  reduce_widest,
  reduce_widest_signed,
  add,
  sub,
  neg,
  mul,
  mul_signed,
  mul_add,
  mul_prepared,
  mul_once,
  mul_once_signed,
  power,
  has_inverse,
  inverse,
  residue_polynomial,
  residue_with_integers,
  residue_equal,
  residue_quotient,
  fixed_odd,
  fixed_even,
  fixed_full_width,
  primality,
  matrix_by_vector,
  rows_by_vector,
  matrix_of_run_time_size,
  matrix_power,
  operation_count
};

template <class T>
struct Case {
  T m;  ///< 0 stands for 2^width.
  T a;
  T b;
  T c;
  u128 widest;
  T results[operation_count];
};

template <class T>
using Signed =
    std::conditional_t<sizeof(T) == 4, std::int32_t, std::conditional_t<sizeof(T) == 8, std::int64_t, i128>>;

/// The moduli of the Mod types under test.
template <class T>
inline constexpr T odd_constant = ~T{0} - 58;
template <class T>
inline constexpr T even_constant = ~T{0} - 95;
template <class T>
inline constexpr u128 full_width_constant = u128{1} << (sizeof(T) == 16 ? 127 : 8 * sizeof(T));

template <class Value>
MODULI_FN constexpr auto polynomial(Value x, Value y, Value z) {
  return (-(x * y) + z - x * x).value();
}

template <class T>
MODULI_FN constexpr void evaluate(Case<T>& job) {
  const Modulus<T> m = job.m == 0 ? Modulus<T>::power_of_two(8 * sizeof(T)) : Modulus<T>(job.m);
  const T a = job.a;
  const T b = job.b;
  const T c = job.c;
  const auto signed_a = static_cast<Signed<T>>(a);
  const auto signed_b = static_cast<Signed<T>>(b);
  T* const out = job.results;
  out[reduce] = m.reduce(a);
  out[reduce_signed] = m.reduce(signed_a);
  out[reduce_widest] = m.reduce(job.widest);
  out[reduce_widest_signed] = m.reduce(static_cast<i128>(job.widest));
  out[add] = m.add(a, b);
  out[sub] = m.sub(a, b);
  out[neg] = m.neg(a);
  out[mul] = m.mul(a, b);
  out[mul_signed] = m.mul(signed_a, static_cast<i128>(job.widest));
  out[mul_add] = m.mul_add(a, b, c);
  out[mul_prepared] = m.mul(a, m.multiplier(b));
  out[mul_once] = job.m == 0 ? a * b : mulmod(a, b, job.m);
  out[mul_once_signed] = job.m == 0 ? a * b : mulmod(signed_a, signed_b, job.m);
  out[power] = m.pow(a, b);
  out[has_inverse] = m.inverse(a).has_value();
  out[inverse] = m.inverse(a).value_or(0);
  out[residue_polynomial] = polynomial(m.residue(a), m.residue(b), m.residue(c));
  out[residue_with_integers] = (job.widest - m.residue(signed_a) * signed_b + c).value();
  out[residue_equal] = m.residue(a) * m.residue(b) == m.residue(c);
  out[residue_quotient] = m.inverse(a) ? (m.residue(b) / m.residue(a)).value() : 0;
  out[fixed_odd] = polynomial<Mod<odd_constant<T>>>(a, signed_b, job.widest);
  out[fixed_even] = polynomial<Mod<even_constant<T>>>(a, signed_b, job.widest);
  out[fixed_full_width] = polynomial<Mod<full_width_constant<T>>>(a, signed_b, job.widest);
  out[primality] = is_prime(a);

  const Matrix<T, 2> matrix = {{{a, b}, {c, a}}};
  std::array<T, 2> vector = {b, c};
  mat_vec(matrix, vector, vector, m);
  out[matrix_by_vector] = detail::entry(vector, 1);
  const T rows[2][2] = {{a, b}, {c, a}};
  T state[2] = {b, c};
  mat_vec(rows, state, state, m);
  out[rows_by_vector] = state[1];
  const Signed<T> flat[4] = {signed_a, signed_b, signed_b, 1};
  T words[2] = {b, c};
  mat_vec(2, flat, words, words, m);
  out[matrix_of_run_time_size] = words[1];
  out[matrix_power] = mat_pow(matrix, 3, m)[0][1];
}

/// One thread a case. Defined where there is CUDA.
template <class T>
void evaluate_in_kernel(std::vector<Case<T>>& cases);

/// Whether a kernel that makes a Modulus of m runs to its end.
bool kernel_accepts_modulus(std::int64_t m);

}  // namespace moduli::test
