// A transform whose arithmetic works on words of the caller's width.
#pragma once

#include "ntt/cpu/batches.hpp"
#include "ntt/cpu/columns.hpp"

namespace moduli::detail {

/// Its calls may also be made on a group of rows, by one who has shared out the batch and owns the scratch.
template <class T>
class DirectNtt {
 public:
  DirectNtt(const NttSpec<T>& spec, Isa set)
      : tree_(spec, new_kernels(spec.prime, set)),
        rows_(tree_),
        columns_(tree_, set),
        order_(spec.order),
        set_(set) {}

  [[nodiscard]] std::size_t rows_at_once(std::size_t width) const {
    return std::max<std::size_t>(rows_.rows_at_once() >> std::bit_width(width - 1), 1);
  }

  /// Any work that is no product.
  void transform(NttWork work, T* values, std::size_t rows, std::size_t width, int workers) const {
    const bool inverse = work == NttWork::inverse;
    const bool reorders = order_ == Order::natural && shows_order(work);
    const NttJob<T> job{.values = values,
                        .source = inverse ? nullptr : values,
                        .inverse = inverse,
                        .form = work == NttWork::lazy_forward ? Form::lazy_words : Form::words,
                        .width = width};
    if (reorders && inverse) reorder(job, rows, workers);
    width == 1 ? rows_.run(job, rows, workers) : columns_.run(job, rows, workers);
    if (reorders && !inverse) reorder(job, rows, workers);
  }

  /// Transforms the factor into `room`, which holds whole tiles, on the way. To square, give `values` as the
  /// room, and no factor.
  void multiply(T* values, T* room, const T* factor, std::size_t rows, int workers) const {
    rows_.run({values, values, room, factor, true, Form::factors}, rows, workers);
  }

  /// The factors fill whole tiles.
  void multiply_prepared(T* values, const T* factors, std::size_t rows, int workers) const {
    rows_.run({values, values, const_cast<T*>(factors), nullptr, true, Form::prepared}, rows, workers);
  }

 private:
  static const NttKernels<T>* new_kernels(T prime, [[maybe_unused]] Isa set) {
    if constexpr (std::is_same_v<T, u128>) {
      return scalar::new_ntt_kernels(prime);
    } else {
      return MODULI_DISPATCH(set, new_ntt_kernels(prime));
    }
  }

  void reorder(const NttJob<T>& job, std::size_t rows, int workers) const {
    const std::size_t parts = workers == 1 ? 1 : 8 * workers;
    parallel_for(parts, workers, [&](std::size_t part, int /*worker*/) {
      MODULI_DISPATCH(set_, reverse_bits(job.values, rows, tree_.levels(), job.width, part, parts));
    });
  }

  NttTree<T> tree_;
  RowSchedule<T> rows_;
  ColumnSchedule<T> columns_;
  Order order_;
  Isa set_;
};

}  // namespace moduli::detail
