// The column pass: the last stages of one squaring, its carries, and the first stages of the next.
#pragma once

#include <cstring>
#include <type_traits>
#include <utility>

#include "mersenne/cpu_lines.hpp"

namespace moduli::MODULI_ISA::mersenne {
namespace {

// The column group after this one, if the strip has it.
inline NextTask next_group(const Job& job, uint32_t group, Strip strip) {
  NextTask next;
  if (!job.prefetch || group + 1 == strip.end) return next;
  next.at = reinterpret_cast<const char*>(column_of(job, group + 1, 0));
  next.end = reinterpret_cast<const char*>(column_of(job, group + 2, 0));
  for (size_t& offset : next.offsets) offset = std::exchange(next.pitch, next.pitch + sizeof(Points));
  return next;
}

template <Direction D>
void transform_columns(const Job& job, uint32_t group, NextTask& next) {
  const Plan<System>& plan = job.plan;
  const Stages& stages = plan.shape.column;
  for (int prime = 0; prime < primes; ++prime) {
    Points* data = column_of(job, group, prime);
    const auto run = [&](int level, Blocks blocks) {
      if (level == stages.count) return;
      const Stage& stage = stages.at[level];
      const auto with = [&](auto powers) {
        return [&, powers](auto radix) {
          run_stage<D, radix>(plan.constants[prime], data, stage.stride, blocks, powers, next);
        };
      };
      const auto* powers = plan.shared_twiddles + prime * plan.shape.shared_twiddles + stage.first_twiddle;
      if (level == 0) {
        with_radix<8, 4, 2, 3, 5, 7>(stage.radix, with(NoTwiddles{}));
      } else {
        with_radix<MODULI_COLUMN_RADICES, 5>(stage.radix, with(powers));
      }
    };
    const auto skip = [](int /*level*/, Blocks /*blocks*/) {};
    if constexpr (D == Direction::forward) {
      walk(stages, 1, 0, {0, 1}, run, skip);
    } else {
      walk(stages, 1, 0, {0, 1}, skip, run);
    }
  }
}

// One column group's words, row by row.
class Words {
 public:
  MODULI_INLINE Words(const Job& job, uint32_t group, Weighing way_out = on_the_way_out)
      : Words(job, group, way_out, std::make_integer_sequence<int, primes>{}) {}

  MODULI_INLINE WordPlace<Field> place(uint32_t row, int word) const {
    return {sizes_, rows_[on_the_way_in][row], columns_[on_the_way_in][word]};
  }
  MODULI_INLINE Int load_digit(uint32_t row, int word) const { return load<Int>(digit_place(row, word)); }
  MODULI_INLINE void store_digit(uint32_t row, int word, Int digit) const {
    store(digit_place(row, word), digit);
  }
  MODULI_INLINE auto unweigh(uint32_t row, int word, const WordPlace<Field>& place,
                             Watch<Field>& watch) const {
    Word residues[primes];
    MODULI_UNROLL
    for (int i = 0; i < primes; ++i) residues[i] = part(i, row, word);
    return place.unweigh(fields_, residues, rows_[on_the_way_out][row], columns_[on_the_way_out][word],
                         watch);
  }
  /// Both words before any store, after which the weights would have to be loaded and multiplied again.
  MODULI_INLINE void weigh(uint32_t row, const WordPlace<Field> (&places)[2], const Int (&digits)[2]) const {
    Word weighed[2 * primes];
    MODULI_UNROLL
    for (int i = 0; i < 2 * primes; ++i) {
      const int word = i / primes;
      weighed[i] = places[word].weigh(fields_[i % primes], i % primes, digits[word],
                                      rows_[on_the_way_in][row], columns_[on_the_way_in][word]);
    }
    MODULI_UNROLL
    for (int i = 0; i < 2 * primes; ++i) part(i % primes, row, i / primes) = weighed[i];
  }

 private:
  using Columns = const WordPlace<Field>::Column*;

  template <int... Prime>
  MODULI_INLINE Words(const Job& job, size_t group, Weighing way_out,
                      std::integer_sequence<int, Prime...> /*primes*/)
      : fields_{Field(job.plan.constants[Prime])...},
        sizes_(job.plan.place_sizes()),
        data_(column_of(job, group, 0)),
        pitch_(job.column_pitch),
        rows_{job.plan.row_weights[0], job.plan.row_weights[way_out]},
        columns_{reinterpret_cast<Columns>(job.plan.column_weights[0]) + 2 * group,
                 reinterpret_cast<Columns>(job.plan.column_weights[1]) + 2 * group} {}

  MODULI_INLINE Word& part(int prime, uint32_t row, int word) const {
    return part_of(data_[prime * pitch_ + row], word == 0);
  }

  MODULI_INLINE void* digit_place(uint32_t row, int word) const {
    if constexpr (sizeof(Int) == sizeof(Word)) return &part(0, row, word);
    return data_ + word * pitch_ + row;
  }

  Field fields_[primes];
  std::remove_cvref_t<decltype(Job::plan.place_sizes())> sizes_;
  Points* data_;
  size_t pitch_;
  const WordPlace<Field>::Row* rows_[2];
  Columns columns_[2];
};

MODULI_INLINE void save_digit(void* saved, size_t index, Int digit) {
  System::Digit digits[lanes];
  store(digits, digit);
  auto* to = static_cast<System::SavedDigit*>(saved) + index * lanes;
  for (int lane = 0; lane < lanes; ++lane) to[lane] = static_cast<System::SavedDigit>(digits[lane]);
}

inline void enter(const Job& job, Strip strip, void* saved) {
  for (uint32_t group = strip.first; group < strip.end; ++group) {
    const Words words(job, group);
    for (uint32_t row = 0, rows = job.plan.shape.rows(); row < rows; ++row) {
      const Int digits[2] = {words.load_digit(row, 0), words.load_digit(row, 1)};
      for (int word = 0; saved != nullptr && word < 2; ++word) {
        save_digit(saved, (size_t{group} * rows + row) * 2 + word, digits[word]);
      }
      words.weigh(row, {words.place(row, 0), words.place(row, 1)}, digits);
    }
    NextTask next = next_group(job, group, strip);
    transform_columns<Direction::forward>(job, group, next);
  }
}

template <bool Rest>
void carry_group(const Job& job, uint32_t group, Int* carries, const CarryTask& task, NextTask& next,
                 Watch<Field>& so_far) {
  Watch<Field> watch = so_far;
  const Words words(job, group, task.rows);
  System::Digit addends[2][lanes] = {};
  addends[task.word][digit_slot(static_cast<int>(task.lane))] = static_cast<System::Digit>(task.value);
  const uint32_t addend_row = group == task.group ? task.row : UINT32_MAX;
  for (uint32_t row = 0, rows = job.plan.shape.rows(); row < rows; ++row) {
    if (primes > 1 || row % 2 == 0) next.step();
    const WordPlace<Field> places[2] = {words.place(row, 0), words.place(row, 1)};
    WordPlace<Field>::Value values[2] = {words.unweigh(row, 0, places[0], watch),
                                         words.unweigh(row, 1, places[1], watch)};
    if (row == addend_row) [[unlikely]] {
      for (int word = 0; word < 2; ++word) values[word].low = values[word].low + load<Int>(addends[word]);
    }
    Int carry = carries[row];
    const Int digits[2] = {places[0].digit(values[0], carry), places[1].digit(values[1], carry)};
    if constexpr (Rest) {
      words.store_digit(row, 0, digits[0]);
      words.store_digit(row, 1, digits[1]);
    } else {
      words.weigh(row, places, digits);
    }
    carries[row] = carry;
  }
  so_far = watch;
}

template <class AnyWatch>
double roundoff_of(const AnyWatch& watch, const RealSizes& sizes) {
  double each[lanes] = {};
  if constexpr (requires { watch.roundoff(sizes); }) store(each, watch.roundoff(sizes));
  double largest = 0;
  for (const double roundoff : each) largest = roundoff > largest ? roundoff : largest;
  return largest;
}

inline double carry(const Job& job, Strip strip, void* carries, const CarryTask& task) {
  Watch<Field> watch;
  std::memset(carries, 0, job.plan.shape.rows() * sizeof(Int));
  for (uint32_t group = strip.first; group < strip.end; ++group) {
    NextTask next = next_group(job, group, strip);
    transform_columns<Direction::inverse>(job, group, next);
    if (task.rest || group < strip.first + waiting_groups<System>) {
      carry_group<true>(job, group, static_cast<Int*>(carries), task, next, watch);
    } else {
      carry_group<false>(job, group, static_cast<Int*>(carries), task, next, watch);
      transform_columns<Direction::forward>(job, group, next);
    }
  }
  return roundoff_of(watch, job.plan.real_sizes);
}

inline void absorb(const Job& job, Strip strip, const void* carries) {
  const auto* incoming = static_cast<const Int*>(carries);
  constexpr int count = 2 * waiting_groups<System>;
  const Words groups[2] = {{job, strip.first}, {job, strip.first + count / 2 - 1}};
  for (uint32_t row = 0, rows = job.plan.shape.rows(); row < rows; ++row) {
    Int carry = incoming[row];
    if (strip.first == 0) carry = move_on(incoming[(row == 0 ? rows : row) - 1], carry);
    MODULI_UNROLL
    for (int i = 0; i < count; ++i) {
      const Words& words = groups[i / 2];
      words.store_digit(
          row, i % 2,
          words.place(row, i % 2).absorb(absorbing_words - count + i, words.load_digit(row, i % 2), carry));
    }
  }
}

inline constexpr CpuPasses<System> passes{lanes, digit_slot, enter, multiply_lines, carry, absorb};

}  // namespace
}  // namespace moduli::MODULI_ISA::mersenne
