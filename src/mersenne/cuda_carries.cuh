// The weights and carries on doubles, for a thread that holds some points of one column.
#pragma once

#include "mersenne/cuda_job.cuh"

namespace moduli::detail::weighted {

/// Leaves the unit for doubles free, by working on their high halves as integers.
struct ThreadLane : DoubleLane {
  /// To 20 bits.
  __device__ static double farther(double largest, double x) {
    const auto high = [](double y) { return __int_as_float(__double2hiint(y)); };  // Ordered as y is.
    return __hiloint2double(__float_as_int(fmaxf(high(largest), fabsf(high(x)))), 0);
  }
};

/// The phases are in the low halves: see host_tables.
template <>
class RealPhase<ThreadLane> {
 public:
  using Sizes = WordSizes;

  __device__ RealPhase(const Sizes& sizes, const Weight<double, Doubles>& row,
                       const Weight<double, Doubles>& column)
      : small_bits_(sizes.small_bits) {
    const auto words = static_cast<int>(sizes.words);
    const int room = words - 1 - __double2loint(column.phase) - __double2loint(row.phase);
    wrapped_ = sign_of(room);
    big_ = sign_of(wrapped_ * words + (words - 1 - static_cast<int>(sizes.big_words) - room));
  }

  __device__ double doubled_if_wrapped(double x) const { return scaled(x, -wrapped_); }
  __device__ double halved_if_wrapped(double x) const { return scaled(x, wrapped_); }
  __device__ double base() const { return scaled(scaled(1, small_bits_), -big_); }
  __device__ double inverse_base() const { return scaled(scaled(1, -small_bits_), big_); }

 private:
  // -1 or 0. Left to itself, nvcc makes a longer chain of selections.
  __device__ static int sign_of(int x) {
    asm("shr.s32 %0, %0, 31;" : "+r"(x));
    return x;
  }
  // x 2^power
  __device__ static double scaled(double x, int power) {
    return __hiloint2double(__double2hiint(x) + power * (1 << 20), __double2loint(x));
  }

  int small_bits_, wrapped_, big_;
};

}  // namespace moduli::detail::weighted

namespace moduli::detail::weighted::cuda {

using RealField = DoubleField<ThreadLane>;
using RealPoint = Point<RealField>;

/// Each point passes a carry to the next, which is its neighbour's in the warp unless it ends a group of
/// columns. The next point's second word takes the last of it unreduced. That is about sqrt(N) for random
/// digits, and at most 2^23 for any that the guard accepts.
class Carrier {
  using Place = WordPlace<RealField>;

 public:
  /// The thread's points are in the rows first, first + step and so on.
  struct Rows {
    uint32_t first, step;
    __device__ uint32_t operator[](int k) const { return first + k * step; }
  };

  __device__ Carrier(const Plan<Doubles>& plan, uint32_t column, uint32_t group_columns)
      : plan_(plan),
        column_(column),
        starts_((column & (group_columns - 1)) == 0),
        ends_(((column + 1) & (group_columns - 1)) == 0) {}

  [[nodiscard]] __device__ bool starts_group() const { return starts_; }

  /// Makes whole numbers of the points, and passes their carries on: give(k, carry) at the group's end.
  template <int N, class Give>
  __device__ __forceinline__ void release(RealPoint (&x)[N], Rows rows, const Finish& finish,
                                          const Give& give) {
    const RealField fields[1] = {RealField(plan_.constants[0])};
    const auto columns = column_weights(on_the_way_out);
    const Place::Row* row_weights = plan_.row_weights[finish.rows] + rows.first;
    const uint32_t addend_row = finish.addend.word == column_ ? finish.addend.row - rows.first : ~0U;
    const auto addend = static_cast<double>(finish.addend.value);
    MODULI_UNROLL
    for (int k = 0; k < N; ++k) {
      const Place::Row row = read_table(row_weights + k * rows.step);
      double carry = k * rows.step == addend_row ? addend : 0;
      const auto digit = [&](double word, const Place::Column& column) {
        const Place place(plan_.sizes, row, column);
        return place.digit(place.unweigh(fields, {word}, row, column, watch_), carry);
      };
      x[k].re = digit(x[k].re, columns.re);
      x[k].im = digit(x[k].im, columns.im);
      if (ends_) give(k, carry);
      x[k].re = fma(__shfl_up_sync(whole_warp, carry, 1), starts_ ? 0.0 : 1.0, x[k].re);
    }
  }

  /// Makes digits of points whose first words have had their carries added, and weighs them.
  template <bool Weigh, int N>
  __device__ __forceinline__ void absorb(RealPoint (&x)[N], Rows rows) const {
    const RealField f(plan_.constants[0]);
    const auto columns = column_weights(on_the_way_in);
    MODULI_UNROLL
    for (int k = 0; k < N; ++k) {
      const Place::Row row = read_table(plan_.row_weights[on_the_way_in] + rows.first + k * rows.step);
      const Place first(plan_.sizes, row, columns.re);
      const Place second(plan_.sizes, row, columns.im);
      double carry = -0.0;  // The zero whose addition compiles to nothing.
      x[k].re = first.digit(x[k].re, carry);
      x[k].im += carry;
      if constexpr (Weigh) {
        x[k] = {first.weigh(f, 0, x[k].re, row, columns.re), second.weigh(f, 0, x[k].im, row, columns.im)};
      }
    }
  }

  /// At rest the digits are floats, in order.
  template <int N>
  __device__ __forceinline__ void enter(RealPoint (&x)[N], Rows rows, const float* digits) const {
    MODULI_UNROLL
    for (int k = 0; k < N; ++k) {
      const float2 two = __ldcg(reinterpret_cast<const float2*>(digits) + point(rows[k]));
      x[k] = {two.x, two.y};
    }
  }

  template <int N>
  __device__ __forceinline__ void rest(RealPoint (&x)[N], Rows rows, float* digits) const {
    absorb<false>(x, rows);
    MODULI_UNROLL
    for (int k = 0; k < N; ++k) {
      reinterpret_cast<float2*>(digits)[point(rows[k])] = {static_cast<float>(x[k].re),
                                                           static_cast<float>(x[k].im)};
    }
  }

  /// Raises `largest`, which is at least `known`, to this thread's roundoff.
  __device__ void report(float* largest, float known) const {
    // As integers, the bits are in the same order, with a NaN above all.
    const int own = __float_as_int(static_cast<float>(watch_.roundoff(plan_.real_sizes))) & INT32_MAX;
    if (own > __float_as_int(known)) atomicMax(reinterpret_cast<int*>(largest), own);
  }

 private:
  __device__ uint32_t point(uint32_t row) const { return row * plan_.shape.columns() + column_; }
  __device__ Complex<Place::Column> column_weights(Weighing way) const {
    const auto* both = reinterpret_cast<const Place::Column*>(plan_.column_weights[way]) + 2 * column_;
    return {read_table(both), read_table(both + 1)};
  }

  const Plan<Doubles>& plan_;
  uint32_t column_;
  bool starts_, ends_;
  Watch<RealField> watch_;
};

}  // namespace moduli::detail::weighted::cuda
