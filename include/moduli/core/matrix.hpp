// Products of small square matrices, in registers.
#pragma once

#include "moduli/core/modulus.hpp"

namespace moduli {

/// For a size that is known only at run time.
inline constexpr int max_mat_vec_size = 16;

template <class T, int N>
struct Matrix {
  T at[N][N];

  MODULI_INLINE constexpr T* operator[](int row) { return at[row]; }
  MODULI_INLINE constexpr const T* operator[](int row) const { return at[row]; }
};

namespace detail {

/// The integers that an array, a std::array or a Matrix is made of, at any depth.
template <class A>
struct EntryOf : EntryOf<std::remove_cvref_t<decltype(std::declval<A&>()[0])>> {};
template <Integer I>
struct EntryOf<I> : std::type_identity<I> {};

/// The same entries in one row. A kernel cannot call the members of std::array, but can read it so.
template <class A>
struct Entries {
  static constexpr int count = sizeof(A) / sizeof(typename EntryOf<A>::type);
  typename EntryOf<A>::type at[count];
};

/// Not so a pointer, a std::span or a std::vector.
template <class A>
inline constexpr bool holds_its_entries = std::is_class_v<A>&& std::is_aggregate_v<A>;

template <class A>
MODULI_INLINE constexpr auto entry(const A& array, int index) {
  if constexpr (std::is_array_v<A> && !Integer<std::remove_extent_t<A>>) {
    constexpr int row = Entries<std::remove_extent_t<A>>::count;
    return entry(array[index / row], index % row);
  } else if constexpr (holds_its_entries<A>) {
    return __builtin_bit_cast(Entries<A>, array).at[index];
  } else {
    return array[index];
  }
}

template <Word T>
MODULI_INLINE constexpr const Modulus<T>& as_modulus(const Modulus<T>& m) {
  return m;
}
template <Integer I>
MODULI_INLINE constexpr auto as_modulus(I m) {
  return Modulus(m);
}

/// Calls store(i, row i of A s), once all of s has been read.
template <int Most, class At, class S, Word T, class Store>
MODULI_INLINE constexpr void mat_vec(int n, const At& at, const S& s, const Modulus<T>& m,
                                     const Store& store) {
  T sums[Most] = {};
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) sums[i] = m.mul_add(at(i, j), entry(s, j), sums[i]);
  }
  for (int i = 0; i < n; ++i) store(i, sums[i]);
}

template <int N, class V>
MODULI_INLINE constexpr void require_length([[maybe_unused]] const V& vector) {
  if constexpr (std::is_aggregate_v<V>) {
    static_assert(Entries<V>::count == N, "a vector must be as long as a row");
  } else if constexpr (!std::is_pointer_v<V>) {
    if (vector.size() != N)
      fail<std::invalid_argument>("a vector is not as long as a row: give it one entry for each column");
  }
}

template <class Entry, Word T>
MODULI_INLINE constexpr void require_room(const Modulus<T>& m) {
  if constexpr (sizeof(Entry) < sizeof(T) || !Word<Entry>) {
    if (is_negative(static_cast<Entry>(m.max())) || static_cast<T>(static_cast<Entry>(m.max())) != m.max()) {
      fail<std::invalid_argument>("the result's type cannot hold the residues: use wider unsigned words");
    }
  }
}

}  // namespace detail

/// v = A s mod m, and v may be s. A is an array, a std::array or a Matrix, in rows; m is a Modulus or a
/// number.
template <class A, class S, class V, class M>
MODULI_INLINE constexpr void mat_vec(const A& a, const S& s, V&& v, const M& m) {
  using Vector = std::remove_reference_t<V>;
  using Entry = typename detail::EntryOf<Vector>::type;
  constexpr int n = [] {
    int side = 1;
    while (side * side < detail::Entries<A>::count) ++side;
    return side;
  }();
  static_assert(std::is_aggregate_v<A> && n * n == detail::Entries<A>::count,
                "A must be a square array: give the size first for any other");
  detail::require_length<n>(s);
  detail::require_length<n>(v);
  const auto& modulus = detail::as_modulus(m);
  detail::require_room<Entry>(modulus);
  const auto at = [&](int i, int j) { return detail::entry(a, i * n + j); };
  if constexpr (detail::holds_its_entries<Vector>) {
    detail::Entries<Vector> result{};
    detail::mat_vec<n>(n, at, s, modulus, [&](int i, auto sum) { result.at[i] = static_cast<Entry>(sum); });
    v = __builtin_bit_cast(Vector, result);
  } else {
    detail::mat_vec<n>(n, at, s, modulus, [&](int i, auto sum) { v[i] = static_cast<Entry>(sum); });
  }
}

/// The same for n up to max_mat_vec_size. A points to n^2 numbers, or to n rows.
template <class A, Integer S, Integer V, class M>
MODULI_INLINE constexpr void mat_vec(int n, const A* a, const S* s, V* v, const M& m) {
  if (n < 0 || n > max_mat_vec_size) {
    detail::fail<std::invalid_argument>("mat_vec takes a size from 0 to 16: use matmul for a larger one");
  }
  const auto& modulus = detail::as_modulus(m);
  detail::require_room<V>(modulus);
  const auto at = [=](int i, int j) {
    if constexpr (Integer<A>) {
      return a[i * n + j];
    } else {
      return detail::entry(a[i], j);
    }
  };
  detail::mat_vec<max_mat_vec_size>(n, at, s, modulus, [=](int i, auto sum) { v[i] = static_cast<V>(sum); });
}

template <Word T, int N>
MODULI_FN constexpr Matrix<T, N> mat_mul(const Matrix<T, N>& a, const Matrix<T, N>& b, const Modulus<T>& m) {
  Matrix<T, N> product{};
  for (int row = 0; row < N; ++row) {
    detail::mat_vec<N>(
        N, [&](int i, int j) { return b[j][i]; }, a[row], m, [&](int i, T sum) { product[row][i] = sum; });
  }
  return product;
}

/// The exponent is not negative.
template <Word T, int N, Integer E>
MODULI_FN constexpr Matrix<T, N> mat_pow(Matrix<T, N> a, E exponent, const Modulus<T>& m) {
  if (detail::is_negative(exponent)) {
    detail::fail<std::invalid_argument>(
        "mat_pow takes no negative exponent: use matpow, or the inverse matrix");
  }
  Matrix<T, N> result{};
  for (int i = 0; i < N; ++i) result[i][i] = m.reduce(1);
  for (auto bits = detail::magnitude(exponent); bits != 0; bits >>= 1, a = mat_mul(a, a, m)) {
    if (bits % 2 != 0) result = mat_mul(result, a, m);
  }
  return result;
}

}  // namespace moduli
