// The column pass: the last stages of one squaring, its carries, and the first stages of the next.
#include <cstring>

#include "mersenne/cpu_stages.hpp"

namespace moduli::MODULI_ISA {
namespace mersenne {
namespace {

template <Direction D>
void transform_columns(const Job& job, uint32_t group) {
  const Plan<System>& plan = job.plan;
  const Stages& stages = plan.shape.column;
  for (int prime = 0; prime < primes; ++prime) {
    Points* data = column_of(job, group, prime);
    const auto run = [&](int level, Blocks blocks) {
      if (level == stages.count) return;
      const Stage& stage = stages.at[level];
      const auto with = [&](auto powers) {
        return [&, powers](auto radix) {
          run_stage<D, radix>(plan.constants[prime], data, stage.stride, blocks, powers);
        };
      };
      const auto* powers = plan.shared_twiddles + prime * plan.shape.shared_twiddles + stage.first_twiddle;
      if (level == 0) {
        with_radix<MODULI_ROOT_RADICES>(stage.radix, with(NoTwiddles{}));
      } else {
        with_radix<MODULI_COLUMN_RADICES>(stage.radix, with(powers));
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
  MODULI_INLINE Int load_digit(uint32_t row, int word) const {
    return load<Int>(data_ + word * pitch_ + row);
  }
  MODULI_INLINE void store_digit(uint32_t row, int word, Int digit) const {
    store(data_ + word * pitch_ + row, digit);
  }
  MODULI_INLINE LongInteger<Int> unweigh(uint32_t row, int word, const WordPlace<Field>& place) const {
    Word residues[primes];
    MODULI_UNROLL
    for (int i = 0; i < primes; ++i) residues[i] = part(i, row, word);
    return place.unweigh(fields_, residues, rows_[on_the_way_out][row], columns_[on_the_way_out][word]);
  }
  MODULI_INLINE void weigh(uint32_t row, int word, const WordPlace<Field>& place, Int digit) const {
    MODULI_UNROLL
    for (int i = 0; i < primes; ++i) {
      part(i, row, word) =
          place.weigh(fields_[i], i, digit, rows_[on_the_way_in][row], columns_[on_the_way_in][word]);
    }
  }

 private:
  using Columns = const WordPlace<Field>::Column*;

  template <int... Prime>
  MODULI_INLINE Words(const Job& job, size_t group, Weighing way_out,
                      std::integer_sequence<int, Prime...> /*primes*/)
      : fields_{Field(job.plan.constants[Prime])...},
        sizes_(job.plan.sizes),
        data_(column_of(job, group, 0)),
        pitch_(job.column_pitch),
        rows_{job.plan.row_weights[0], job.plan.row_weights[way_out]},
        columns_{reinterpret_cast<Columns>(job.plan.column_weights[0]) + 2 * group,
                 reinterpret_cast<Columns>(job.plan.column_weights[1]) + 2 * group} {}

  MODULI_INLINE Word& part(int prime, uint32_t row, int word) const {
    Points& point = data_[prime * pitch_ + row];
    return word == 0 ? point.re : point.im;
  }

  Field fields_[primes];
  WordSizes sizes_;
  Points* data_;
  size_t pitch_;
  const WordPlace<Field>::Row* rows_[2];
  Columns columns_[2];
};

void enter(const Job& job, Strip strip) {
  for (uint32_t group = strip.first; group < strip.end; ++group) {
    const Words words(job, group);
    for (uint32_t row = 0, rows = job.plan.shape.rows(); row < rows; ++row) {
      const Int digits[2] = {words.load_digit(row, 0), words.load_digit(row, 1)};
      MODULI_UNROLL
      for (int word = 0; word < 2; ++word) words.weigh(row, word, words.place(row, word), digits[word]);
    }
    transform_columns<Direction::forward>(job, group);
  }
}

template <bool Rest>
void carry_group(const Job& job, uint32_t group, Int* carries, const CarryTask& task, bool prefetch_next) {
  const Words words(job, group, task.rows);
  std::int64_t addends[2][lanes] = {};
  addends[task.word][digit_slot(static_cast<int>(task.lane))] = task.value;
  const uint32_t addend_row = group == task.group ? task.row : UINT32_MAX;
  const Points* next = prefetch_next ? column_of(job, group + 1, 0) : nullptr;
  for (uint32_t row = 0, rows = job.plan.shape.rows(); row < rows; ++row) {
    if (next != nullptr) {
      for (int i = 0; i < primes; ++i) prefetch(next++);
    }
    const WordPlace<Field> places[2] = {words.place(row, 0), words.place(row, 1)};
    LongInteger<Int> values[2] = {words.unweigh(row, 0, places[0]), words.unweigh(row, 1, places[1])};
    if (row == addend_row) [[unlikely]] {
      for (int word = 0; word < 2; ++word) values[word].low = values[word].low + load<Int>(addends[word]);
    }
    Int carry = carries[row];
    MODULI_UNROLL
    for (int word = 0; word < 2; ++word) {
      const Int digit = places[word].digit(values[word], carry);
      if constexpr (Rest) {
        words.store_digit(row, word, digit);
      } else {
        words.weigh(row, word, places[word], digit);
      }
    }
    carries[row] = carry;
  }
}

void carry(const Job& job, Strip strip, void* carries, const CarryTask& task) {
  std::memset(carries, 0, job.plan.shape.rows() * sizeof(Int));
  for (uint32_t group = strip.first; group < strip.end; ++group) {
    transform_columns<Direction::inverse>(job, group);
    const bool prefetch_next = job.prefetch && group + 1 < strip.end;
    if (task.rest || group < strip.first + waiting_groups) {
      carry_group<true>(job, group, static_cast<Int*>(carries), task, prefetch_next);
    } else {
      carry_group<false>(job, group, static_cast<Int*>(carries), task, prefetch_next);
      transform_columns<Direction::forward>(job, group);
    }
  }
}

void absorb(const Job& job, Strip strip, const void* carries) {
  const auto* incoming = static_cast<const Int*>(carries);
  const Words groups[waiting_groups] = {{job, strip.first}, {job, strip.first + 1}};
  for (uint32_t row = 0, rows = job.plan.shape.rows(); row < rows; ++row) {
    Int carry = incoming[row];
    if (strip.first == 0) carry = move_on(incoming[(row == 0 ? rows : row) - 1], carry);
    MODULI_UNROLL
    for (int i = 0; i < absorbing_words; ++i) {
      const Words& words = groups[i / 2];
      words.store_digit(row, i % 2, words.place(row, i % 2).absorb(i, words.load_digit(row, i % 2), carry));
    }
  }
}

constexpr CpuPasses<System> passes{lanes, digit_slot, enter, multiply_lines, carry, absorb};

}  // namespace
}  // namespace mersenne

detail::weighted::AnyCpuPasses mersenne_passes() { return &mersenne::passes; }

}  // namespace moduli::MODULI_ISA
