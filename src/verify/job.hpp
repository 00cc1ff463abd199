// The work on one batch before and after the code under test, for a CPU thread or a grid of GPU threads.
#pragma once

#include "verify/batch.hpp"
#include "verify/verdict.hpp"

namespace moduli::verify {

struct Job {
  Batch batch;
  bool aimed;           ///< The cases are aimed ones, or else bit patterns.
  std::uint64_t start;  ///< The index of the first.
  bool is_moduli;       ///< The core's results are there too, and must have the same bits.
  const void* tables;   ///< The Tables of the operands' type, on the batch's device.
};

/// The types are those of CUDA's atomics.
struct Tally {
  unsigned long long failed = 0;
  unsigned long long skipped = 0;
  unsigned long long first_failure = UINT64_MAX;  ///< Its place in the batch.
  double worst_error = 0;
};

template <class S, class T = typename S::Operand>
MODULI_INLINE void generate_share(const Job job) {
  const auto fill = [&](auto make_case) {
    for (std::size_t i = first_share(); i < job.batch.count; i += share_stride()) {
      const Operands<T> x = make_case(job.start + i);
      for (int k = 0; k < S::arity; ++k) job.batch.column<T>(operand_column + k)[i] = x.values[k];
    }
  };
  if (job.aimed) {
    fill([&](std::uint64_t index) {
      return aimed_case<S>(index, *static_cast<const Tables<T>*>(job.tables));
    });
  } else {
    fill([](std::uint64_t index) { return pattern_case<S>(index); });
  }
}

template <class S>
MODULI_INLINE Answer<S> load_answer(const Batch& batch, Column column, std::size_t i) {
  return {batch.column<typename S::Result>(column)[i],
          S::has_second ? batch.column<typename S::Second>(column + 1)[i] : 0};
}

/// Judges the cases from the place `from` on, and notes what was expected of those that fail.
template <class S, class T = typename S::Operand>
MODULI_INLINE Tally judge_share(const Job job, std::size_t from) {
  const Batch& batch = job.batch;
  Tally tally;
  for (std::size_t i = from + first_share(); i < batch.count; i += share_stride()) {
    Operands<T> x{};
    for (int k = 0; k < S::arity; ++k) x.values[k] = batch.column<T>(operand_column + k)[i];
    const Answer<S> answer = load_answer<S>(batch, result_column, i);
    const Answer<S> core = load_answer<S>(batch, job.is_moduli ? core_column : result_column, i);
    const Verdict<S> verdict =
        judge_case<S>(x, answer, job.is_moduli, *static_cast<const Tables<T>*>(job.tables));
    tally.skipped += verdict.skipped ? 1 : 0;
    if (verdict.error != 0) tally.worst_error = greater(tally.worst_error, verdict.error);
    if (verdict.passed && identical(core.result, answer.result) && identical(core.second, answer.second)) {
      continue;
    }
    if (tally.failed++ == 0) tally.first_failure = i;
    batch.column<typename S::Result>(expected_column)[i] = verdict.expected.result;
    if (S::has_second) batch.column<typename S::Second>(expected_column + 1)[i] = verdict.expected.second;
  }
  return tally;
}

}  // namespace moduli::verify
