// The floating functions on a GPU, beside CUDA's own in a plain kernel and in one that moves 16 bytes a
// thread.
#include "cli/bench_reals.hpp"

namespace moduli::cli {
namespace {

template <class T, int K>
struct alignas(K * sizeof(T)) Pack {
  T at[K];
};

template <class Function, class T, int K, class... Packs>
__global__ void apply(Pack<T, K>* out, const Packs*... x) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = [](Packs... loaded) {
    Pack<T, K> result;
    MODULI_UNROLL
    for (int k = 0; k < K; ++k) result.at[k] = Function::of(loaded.at[k]...);
    return result;
  }(x[i]...);
}

template <class Function, class T, int K>
struct Vendor {
  template <class... Spans>
  void operator()(Spans... spans) const {
    launch(std::array{spans...}, std::make_index_sequence<sizeof...(Spans) - 1>{});
  }
  template <class Spans, std::size_t... I>
  static void launch(const Spans& spans, std::index_sequence<I...> /*operands*/) {
    const auto packs = [](auto span) { return reinterpret_cast<Pack<T, K>*>(span.data()); };
    apply<Function><<<spans[0].size() / K / 256, 256>>>(packs(spans.back()), packs(spans[I])...);
  }
};

template <class Function, class T, int Count, class Ours>
void add_row(Benchmarks& rows, const char* name, Operands kind, Ours ours) {
  RealSides<T>::add(rows, name, kind, 25, Device::cuda(), [ours](const RealSides<T>& sides) {
    return std::vector{sides.template on_arrays<Count>("moduli", ours),
                       sides.template on_arrays<Count>("CUDA", Vendor<Function, T, 1>()),
                       sides.template on_arrays<Count>("CUDA, wide", Vendor<Function, T, 16 / sizeof(T)>())};
  });
}

#define VENDOR(Name, parameters, formula) \
  struct Name {                           \
    template <class T>                    \
    __device__ static T of parameters {   \
      return formula;                     \
    }                                     \
  }
VENDOR(Fmod, (T x, T y), fmod(x, y));
VENDOR(Remainder, (T x, T y), remainder(x, y));
VENDOR(Round, (T x), round(x));
VENDOR(Wrap, (T x), remainder(x, T(6.283185307179586)));
VENDOR(DeltaPhi, (T a, T b), Wrap::of(a - b));
VENDOR(Phi, (T x, T y), atan2(y, x));
VENDOR(SignedAngle, (T x1, T y1, T x2, T y2), atan2(x1* y2 - y1 * x2, x1* x2 + y1 * y2));

template <class T>
void add_rows(Benchmarks& rows) {
  for (const Operands kind : {Operands::everyday, Operands::any_bits}) {
    add_row<Fmod, T, 2>(rows, "fmod", kind, MODULI_CALL(ieee::fmod));
    add_row<Remainder, T, 2>(rows, "remainder", kind, MODULI_CALL(ieee::remainder));
    add_row<Wrap, T, 1>(rows, "wrap", kind, MODULI_CALL(angles::wrap));
  }
  add_row<Round, T, 1>(rows, "round", Operands::everyday, MODULI_CALL(ieee::round));
  add_row<DeltaPhi, T, 2>(rows, "delta_phi", Operands::angles, MODULI_CALL(angles::delta_phi));
  add_row<Phi, T, 2>(rows, "phi", Operands::angles, MODULI_CALL(angles::phi));
  add_row<SignedAngle, T, 4>(rows, "signed_angle", Operands::angles, MODULI_CALL(angles::signed_angle));
}

Benchmarks rows() {
  Benchmarks all;
  add_rows<double>(all);
  add_rows<float>(all);
  return all;
}

}  // namespace
}  // namespace moduli::cli

int main(int argc, char** argv) { return moduli::cli::benchmark_main(argc, argv, moduli::cli::rows); }
