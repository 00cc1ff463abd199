// A transform whose arithmetic works on words of the caller's width.
#pragma once

#include "ntt/cpu/batches.hpp"
#include "ntt/cpu/moves.hpp"
#include "ntt/cpu/schedule.hpp"

namespace moduli::detail {

/// Its calls may also be made on a group of rows, by one who has shared out the batch and owns the scratch.
template <class T>
class DirectNtt {
 public:
  DirectNtt(const NttSpec<T>& spec, Isa set)
      : schedule_(spec, new_kernels(spec.prime, set)), length_(spec.length), order_(spec.order), set_(set) {}

  [[nodiscard]] std::size_t rows_at_once() const { return schedule_.rows_at_once(); }

  void forward(T* values, std::size_t rows, int workers) const {
    schedule_.run({.values = values, .source = values}, rows, workers);
    if (order_ == Order::natural) reorder(values, rows, workers);
  }

  void inverse(T* values, std::size_t rows, int workers) const {
    if (order_ == Order::natural) reorder(values, rows, workers);
    schedule_.run({.values = values, .inverse = true}, rows, workers);
  }

  /// Transforms a factor for many calls of multiply, into room for whole tiles.
  void prepare(T* room, const T* factor, std::size_t rows, int workers) const {
    schedule_.run({.values = room, .other = room, .other_source = factor}, rows, workers);
  }

  /// Transforms the factor into `room` on the way. With no factor, `room` is prepared or, to square,
  /// `values`.
  void multiply(T* values, T* room, const T* factor, std::size_t rows, int workers) const {
    schedule_.run({values, values, room, factor, true}, rows, workers);
  }

 private:
  static const NttKernels<T>* new_kernels(T prime, [[maybe_unused]] Isa set) {
    if constexpr (std::is_same_v<T, u128>) {
      return scalar::new_ntt_kernels(prime);
    } else {
      return MODULI_DISPATCH(set, new_ntt_kernels(prime));
    }
  }

  void reorder(T* values, std::size_t rows, int workers) const {
    const std::size_t parts = workers == 1 ? 1 : 8 * workers;
    parallel_for(parts, workers, [&](std::size_t part, int /*worker*/) {
      MODULI_DISPATCH(set_, reverse_bits(values, rows, std::countr_zero(length_), part, parts));
    });
  }

  NttSchedule<T> schedule_;
  std::size_t length_;
  Order order_;
  Isa set_;
};

}  // namespace moduli::detail
