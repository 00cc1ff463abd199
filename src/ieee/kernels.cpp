// The floating functions on blocks, for one instruction set.
#include "ieee/kernels.hpp"

#include "ieee/formulas.hpp"
#include "platform/real_batch.hpp"

namespace moduli::MODULI_ISA {
namespace {

using detail::RealFunction;
using detail::cpu::RealBlock;

#if MODULI_HAS_VECTORS
/// The long formulas are chains of dependent products, and need four registers at once to fill the pipes.
template <RealFunction f, class T>
using BatchOf =
    std::conditional_t<f <= RealFunction::delta_phi, RealBatch<T, 0, 1>, RealBatch<T, 0, 1, 2, 3>>;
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
  for (std::size_t i = 0; i < own.count; i += lanes<V>) {
    V x[detail::operands_of(f)];
    V result[2];
    unrolled<detail::operands_of(f)>([&](auto k) MODULI_INLINED {
      x[k] = read<V>(static_cast<const T*>(own.operands[k].data) + (i & own.operands[k].mask));
    });
    detail::evaluate<f>(x, result);
    unrolled<detail::results_of(f)>([&](auto k) MODULI_INLINED {
      write(static_cast<detail::ResultType<f, k, T>*>(own.results[k]) + i, result[k]);
    });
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
