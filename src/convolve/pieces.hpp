// A polynomial of any length as its remainders by several binomials, whose degrees are powers of two.
#pragma once

#include <cstddef>

#include "moduli/core/transform/montgomery.hpp"

namespace moduli::detail {

/// The pieces lie end to end, and the last is one run long. The others are modulo x^n + 1, with an n for each
/// set bit of their total, the largest first. Cosets are all one run long, each modulo its own x^n - c.
struct Pieces {
  static constexpr int most_cosets = 8;

  std::size_t words;
  std::size_t run;
  bool are_cosets = false;

  [[nodiscard]] MODULI_INLINE std::size_t length_at(std::size_t start) const {
    const std::size_t rest = words - run - start;
    return are_cosets || rest == 0 ? run : std::size_t{1} << (bit_length(rest) - 1);
  }
  /// Of the piece before one that is not the first. Not for cosets.
  [[nodiscard]] MODULI_INLINE static std::size_t start_before(std::size_t start) {
    return start & (start - 1);
  }
};

/// From canonical coefficients to pieces, or back.
template <class T>
struct Mixing {
  Pieces pieces;
  bool merges;
  /// A multiple of the run. Past it the coefficients are 0, and only the first piece holds them.
  std::size_t extent;
  /// For cosets: run i becomes the sum over k of run k times entry most_cosets i + k.
  const Twiddle<T>* matrix;
};

/// Only values at the same place in their runs ever meet, so a strip of places is done on its own.
///
/// Modulo any later piece, x^n + 1 is 2. So with M its binomials, a polynomial is e0 + M0 (e1 + M1 (...) / 2)
/// / 2, where e is a piece less the remainder of the e's before it.
template <class L>
class Strip {
 public:
  using T = typename L::Lane;
  using Words = typename L::Words;

  MODULI_INLINE Strip(const Mixing<T>& mixing, T prime, T* row, std::size_t first, std::size_t width)
      : mixing_(mixing),
        pieces_(mixing.pieces),
        prime_(prime),
        p_(L::splat(prime)),
        row_(row + first),
        width_(width) {}

  MODULI_INLINE void mix() const {
    if (pieces_.are_cosets) return multiply_by_matrix();
    mixing_.merges ? merge() : split();
  }

 private:
  MODULI_INLINE void split() const {
    const std::size_t extent = mixing_.extent;
    for (std::size_t start = pieces_.length_at(0); start < extent; start += pieces_.length_at(start)) {
      const std::size_t before = Pieces::start_before(start);
      for_each(extent - start, [&](std::size_t j) {
        const Words x = at(start + j);
        set(before + j, sub(at(before + j), x));
        set(start + j, add(x, x));
      });
    }
    for (std::size_t start = pieces_.words - pieces_.run; start > 0; start = Pieces::start_before(start)) {
      const std::size_t length = pieces_.length_at(start);
      for_each(length, [&](std::size_t j) {
        const Words folded = remainder(start, length, j, start < extent ? start : extent);
        set(start + j, start + j < extent ? add(folded, at(start + j)) : folded);
      });
    }
  }

  MODULI_INLINE void merge() const {
    for (std::size_t start = pieces_.length_at(0); start < pieces_.words; start += pieces_.length_at(start)) {
      const std::size_t length = pieces_.length_at(start);
      for_each(length, [&](std::size_t j) {
        set(start + j, sub(at(start + j), remainder(start, length, j, start)));
      });
    }
    const Words one_half = (p_ >> 1) + 1;
    for (std::size_t start = pieces_.words - pieces_.run; start > 0; start = Pieces::start_before(start)) {
      const std::size_t before = Pieces::start_before(start);
      for_each(pieces_.words - start, [&](std::size_t j) {
        const Words twice = at(start + j);
        const Words x = (twice & 1) != 0 ? (twice >> 1) + one_half : twice >> 1;
        set(start + j, x);
        set(before + j, add(at(before + j), x));
      });
    }
  }

  /// Term j of the row's words below `end`, modulo the binomial of the piece at `start`.
  [[nodiscard]] MODULI_INLINE Words remainder(std::size_t start, std::size_t length, std::size_t j,
                                              std::size_t end) const {
    Words even = j < end ? at(j) : Words{};
    if (j + length >= end) return even;
    Words odd = at(j + length);
    for (j += 2 * length; j + length < end; j += 2 * length) {
      even = add(even, at(j));
      odd = add(odd, at(j + length));
    }
    if (j < end) even = add(even, at(j));
    return start + length == pieces_.words ? add(even, odd) : sub(even, odd);
  }

  MODULI_INLINE void multiply_by_matrix() const {
    const MontgomeryArithmetic<L> field(prime_);
    const std::size_t run = pieces_.run;
    for_each(run, [&](std::size_t j) {
      Words x[Pieces::most_cosets];
      int count = 0;
      for (; count * run < mixing_.extent; ++count) x[count] = at(j + count * run);
      for (const Twiddle<T>* entries = mixing_.matrix; j < pieces_.words;
           j += run, entries += Pieces::most_cosets) {
        Words sum{};
        for (int k = 0; k < count; ++k) {
          sum = add(sum, field.mul(x[k], {L::splat(entries[k].factor), L::splat(entries[k].quotient)}));
        }
        set(j, sum);
      }
    });
  }

  /// Calls body(j) for each vector of the strip in so many words.
  template <class Body>
  MODULI_INLINE void for_each(std::size_t count, const Body& body) const {
    for (std::size_t run = 0; run < count; run += pieces_.run) {
      for (std::size_t j = run; j < run + width_; j += L::count) body(j);
    }
  }

  [[nodiscard]] MODULI_INLINE Words at(std::size_t j) const { return L::load(row_ + j); }
  MODULI_INLINE void set(std::size_t j, Words x) const { L::store(row_ + j, x); }
  [[nodiscard]] MODULI_INLINE Words sub(Words a, Words b) const { return L::sub_reduced(a, b, p_); }
  [[nodiscard]] MODULI_INLINE Words add(Words a, Words b) const { return sub(a, p_ - b); }

  Mixing<T> mixing_;
  Pieces pieces_;
  T prime_;
  Words p_;
  T* row_;
  std::size_t width_;
};

}  // namespace moduli::detail
