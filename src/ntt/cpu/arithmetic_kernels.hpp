// NttKernels on a given arithmetic.
#pragma once

#include "ntt/cpu/passes.hpp"
#include "ntt/cpu/tiles.hpp"

namespace moduli::MODULI_ISA {

template <class Arithmetic, class T = typename Arithmetic::Lane>
class ArithmeticKernels final : public detail::NttKernels<T> {
 public:
  explicit ArithmeticKernels(T prime)
      : arithmetic_(prime), product_divisor_(Arithmetic::product_divisor(prime)) {}

  [[nodiscard]] typename detail::NttKernels<T>::Shape shape() const override {
    return {L::count, tile_levels + lane_levels<Arithmetic>, small_levels + lane_levels<Arithmetic>,
            product_divisor_};
  }

  void forward_pass(const Blocks<T>& blocks, int levels, std::size_t stride,
                    std::size_t columns) const override {
    unrolled<detail::NttKernels<T>::max_pass_levels>([&](auto i) MODULI_INLINED {
      if (levels == i + 1) MODULI_ISA::forward_pass<i + 1>(arithmetic_, blocks, stride, columns);
    });
  }

  void inverse_pass(const Blocks<T>& blocks, int levels, std::size_t stride, std::size_t columns,
                    const Scale<T>& scale) const override {
    unrolled<detail::NttKernels<T>::max_pass_levels>([&](auto i) MODULI_INLINED {
      if (levels == i + 1) MODULI_ISA::inverse_pass<i + 1>(arithmetic_, blocks, stride, columns, scale);
    });
  }

  void forward_tiles(const Blocks<T>& tiles, bool small, int skipped, Form form) const override {
    if (small) return MODULI_ISA::forward_tiles<small_levels, true>(arithmetic_, tiles, skipped, form);
    if (tiles.whole_rows) {
      return MODULI_ISA::forward_tiles<tile_levels, true>(arithmetic_, tiles, skipped, form);
    }
    MODULI_ISA::forward_tiles<tile_levels, false>(arithmetic_, tiles, skipped, form);
  }

  void inverse_tiles(const Blocks<T>& tiles, bool small, int skipped, Form form,
                     const Scale<T>& scale) const override {
    if (small) return MODULI_ISA::inverse_tiles<small_levels, true>(arithmetic_, tiles, skipped, form, scale);
    if (tiles.whole_rows) {
      return MODULI_ISA::inverse_tiles<tile_levels, true>(arithmetic_, tiles, skipped, form, scale);
    }
    MODULI_ISA::inverse_tiles<tile_levels, false>(arithmetic_, tiles, skipped, form, scale);
  }

  [[nodiscard]] Scale<T> scale(T factor, T twiddled) const override {
    const Twiddle<Words> plain = arithmetic_.prepare(L::splat(factor));
    const Twiddle<Words> other = arithmetic_.prepare(L::splat(twiddled));
    return {{load<T>(&plain.factor), load<T>(&other.factor)},
            {load<T>(&plain.quotient), load<T>(&other.quotient)}};
  }

  void fill_twist(Heap<T> twist, const T* powers, std::size_t stride) const override {
    T lanes[L::count];
    for (int i = 0; i < L::count; ++i) lanes[i] = powers[i * stride];
    const Twiddle<Words> first = arithmetic_.prepare(load<Words>(lanes));
    for (int i = 0; i < 1 << tile_levels; ++i) {
      const Twiddle<Words> w = arithmetic_.prepare(
          detail::mul_canonical(arithmetic_, L::splat(powers[(L::count + i) * stride]), first));
      store(twist.factors + i * L::count, w.factor);
      store(twist.quotients + i * L::count, w.quotient);
    }
  }

  void multiply_words(T* out, const T* words, std::size_t count, T factor) const override {
    for_each_product(arithmetic_, words, count, factor,
                     [out](std::size_t i, Words product) MODULI_INLINED { store(out + i, product); });
  }

  void fill_heap(Heap<T> heap, const T* words, const T* firsts, std::size_t stride, int from, int to,
                 bool ends_transform) const override {
    const Arithmetic arithmetic = arithmetic_;
    for (int level = from; level < to; ++level) {
      const std::size_t count = std::size_t{1} << level;
      for_each_product(
          arithmetic, words, count, firsts[level * stride], [&](std::size_t i, Words product) MODULI_INLINED {
            const Twiddle<Words> w = ends_transform && level + 1 == to ? innermost(arithmetic, product)
                                                                       : outer(arithmetic, product);
            store(heap.factors + count + i, w.factor);
            store(heap.quotients + count + i, w.quotient);
          });
    }
  }

 private:
  using L = typename Arithmetic::Lanes;
  using Words = typename Arithmetic::Words;

  static constexpr int tile_levels = register_levels<Arithmetic>;
  static constexpr int small_levels = tile_levels - 2;

  MODULI_INLINE static Twiddle<Words> innermost(const Arithmetic& arithmetic, Words words) {
#if MODULI_HAS_VECTORS
    words = Stages<T>::in_last_order(words);
#endif
    return arithmetic.prepare(words);
  }

  MODULI_INLINE static Twiddle<Words> outer(const Arithmetic& arithmetic, Words words) {
    if constexpr (requires { arithmetic.prepare_outer(words); }) {
      return arithmetic.prepare_outer(words);
    } else {
      return arithmetic.prepare(words);
    }
  }

  template <class Use>
  MODULI_INLINE static void for_each_product(const Arithmetic& arithmetic, const T* words, std::size_t count,
                                             T factor, const Use& use) {
    const Twiddle<Words> w = arithmetic.prepare(L::splat(factor));
    for (std::size_t i = 0; i < count; i += L::count) {
      use(i, detail::mul_canonical(arithmetic, load<Words>(words + i), w));
    }
  }

  GuardedArithmetic<Arithmetic> arithmetic_;
  T product_divisor_;
};

/// The kernels of the first arithmetic that takes the prime.
template <class First, class... Others, class T>
const detail::NttKernels<T>* new_first_that_fits(T prime) {
  if constexpr (sizeof...(Others) > 0) {
    if (detail::bit_length(prime) > First::max_bits) return new_first_that_fits<Others...>(prime);
  }
  return new ArithmeticKernels<First>(prime);  // NOLINT(cppcoreguidelines-owning-memory)
}

}  // namespace moduli::MODULI_ISA
