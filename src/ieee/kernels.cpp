// The floating functions on blocks, for one instruction set.

// It interleaves the formulas' chains of products.
#if !defined(__clang__)
#pragma GCC optimize("schedule-insns", "sched-pressure")
#endif

#include "ieee/kernels.hpp"

#include "ieee/formulas.hpp"
#include "platform/real_batch.hpp"

namespace moduli::MODULI_ISA {
namespace {

using detail::RealFunction;
using detail::cpu::RealBlock;

#if MODULI_HAS_VECTORS
/// A long division is one chain of dependent products, and needs four registers at once to fill the pipes.
template <RealFunction f, class T>
using BatchOf = std::conditional_t<f >= RealFunction::fmod && f <= RealFunction::remquo,
                                   RealBatch<T, 0, 1, 2, 3>, RealBatch<T, 0, 1>>;
/// Lanes are as wide as the results.
template <RealFunction f, class T>
using Batch = BatchOf<f, std::conditional_t<f <= RealFunction::lround, double, T>>;

template <class V>
constexpr std::size_t lanes = V::lanes;
template <class V, class T>
MODULI_INLINE V read(const T* values) {
  return V::from(values);
}
MODULI_INLINE void write(auto* values, const auto& x) { x.to(values); }
#else
template <RealFunction f, class T>
using Batch = detail::Single<T>;

template <class V>
constexpr std::size_t lanes = 1;
template <class V, class T>
MODULI_INLINE V read(const T* values) {
  return load<T>(values);
}
template <class To>
MODULI_INLINE void write(To* values, const auto& x) {
  store(values, detail::converted<To>(x));
}
#endif

template <RealFunction f, class T>
void run(const RealBlock& block) {
  using V = Batch<f, T>;
  const RealBlock own = block;  // A store could change the caller's.
  V x[detail::operands_of(f)];
  const auto operands_at = [&](std::size_t i) MODULI_INLINED {
    unrolled<detail::operands_of(f)>([&](auto k) MODULI_INLINED {
      const T* values = static_cast<const T*>(own.operands[k].data) + (i & own.operands[k].mask);
      // Their long chains keep the processor from reading ahead by itself.
      for (std::size_t line = 0; is_direction(f) && line < sizeof(V); line += 64)
        __builtin_prefetch(values + (4096 + line) / sizeof(T));
      x[k] = read<V>(values);
    });
    return x;
  };
  if constexpr (is_direction(f)) {
    // A batch's division runs beside the polynomial of the one before it.
    T* out = static_cast<T*>(own.results[0]);
    detail::Direction<V> earlier = detail::direction_of<f>(operands_at(0));
    for (std::size_t i = lanes<V>; i < own.count; i += lanes<V>, out += lanes<V>) {
      const detail::Direction<V> later = detail::direction_of<f>(operands_at(i));
      write(out, earlier.angle());
      earlier = later;
    }
    write(out, earlier.angle());
  } else {
    for (std::size_t i = 0; i < own.count; i += lanes<V>) {
      V result[2];
      detail::evaluate<f>(operands_at(i), result);
      unrolled<detail::results_of(f)>([&](auto k) MODULI_INLINED {
        write(static_cast<detail::ResultType<f, k, T>*>(own.results[k]) + i, result[k]);
      });
    }
  }
}

struct Kernels {
  template <RealFunction f, class T>
  static detail::cpu::RealKernel of() {
    return {run<f, T>, lanes<Batch<f, T>>};
  }
};

}  // namespace

detail::cpu::RealKernel real_kernel(RealFunction function, int real_bytes) {
  return detail::specialised<Kernels>(function, real_bytes);
}

}  // namespace moduli::MODULI_ISA
