// The floating functions on one thread, beside SLEEF's and libmvec's widest vectors, and beside a copy.
#include <immintrin.h>
#include <sleef.h>

#include <cmath>
#include <cstring>
#include <numbers>

#include "cli/bench_reals.hpp"

// libmvec has no header.
#if defined(__AVX512F__)
#define SLEEF_PAIR(name) Sleef_##name##f16, Sleef_##name##d8
#define LIBMVEC_ATAN2 _ZGVeN16vv_atan2f, _ZGVeN8vv_atan2
using Floats = __m512;
using Doubles = __m512d;
extern "C" Floats _ZGVeN16vv_atan2f(Floats, Floats);
extern "C" Doubles _ZGVeN8vv_atan2(Doubles, Doubles);
#else
#define SLEEF_PAIR(name) Sleef_##name##f8, Sleef_##name##d4
#define LIBMVEC_ATAN2 _ZGVdN8vv_atan2f, _ZGVdN4vv_atan2
using Floats = __m256;
using Doubles = __m256d;
extern "C" Floats _ZGVdN8vv_atan2f(Floats, Floats);
extern "C" Doubles _ZGVdN4vv_atan2(Doubles, Doubles);
#endif

namespace moduli::cli {
namespace {

/// An array function that sets out = call(x...), on each vector or number V.
template <class V>
auto on_each(auto call) {
  return [call](auto... spans) {
    const std::array all = {spans.data()...};
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      for (std::size_t i = 0, n = (spans.size() | ...); i < n; i += sizeof(V) / sizeof(*all[0])) {
        const V result = call(*reinterpret_cast<const V*>(all[I] + i)...);
        std::memcpy(all.back() + i, &result, sizeof result);
      }
    }
    (std::make_index_sequence<sizeof...(spans) - 1>{});
  };
}

template <class T>
auto for_type(auto for_floats, auto for_doubles) {
  return std::get < sizeof(T) == 4 ? 0 : 1 > (std::pair(for_floats, for_doubles));
}

template <class T>
void add_rows(Benchmarks& rows, int log_size) {
  using V = decltype(for_type<T>(Floats{}, Doubles{}));
  using enum Operands;
  const auto add = [&]<int Count>(std::integral_constant<int, Count>, const char* name, Operands kind,
                                  auto ours, auto... peers) {
    RealSides<T>::add(rows, name, kind, log_size, Device::cpu(), [=](const RealSides<T>& sides) {
      return std::vector{sides.template on_arrays<Count>("moduli", ours),
                         sides.template on_arrays<Count>(peers.first, peers.second)...};
    });
  };
  constexpr std::integral_constant<int, 1> one;
  constexpr std::integral_constant<int, 2> two;
  const auto sleef = [](auto... both) { return std::pair("SLEEF", on_each<V>(for_type<T>(both...))); };
  const auto glibc = [](auto call) { return std::pair("glibc", on_each<T>(call)); };
  const auto copy = std::pair("copy", [](auto x, auto out) { std::copy_n(x.data(), x.size(), out.data()); });
  const auto atan2 = for_type<T>(LIBMVEC_ATAN2);
  const auto two_atan2 = [atan2](V x1, V y1, V x2, V y2) {
    constexpr T pi = std::numbers::pi_v<T>;
    const V turn = atan2(y2, x2) - atan2(y1, x1);
    return turn > pi ? turn - 2 * pi : turn < -pi ? turn + 2 * pi : turn;
  };

  for (const Operands kind : {everyday, any_bits}) {
    if (log_size > 16 && kind == any_bits) continue;
    add(two, "fmod", kind, MODULI_CALL(ieee::fmod), sleef(SLEEF_PAIR(fmod)));
    add(two, "remainder", kind, MODULI_CALL(ieee::remainder), sleef(SLEEF_PAIR(remainder)));
    add(one, "wrap", kind, MODULI_CALL(angles::wrap), copy);
    if (log_size > 16) continue;
    add(two, "scalar fmod", kind, on_each<T>(MODULI_CALL(ieee::fmod)), glibc(MODULI_CALL(std::fmod)));
  }
  add(one, "round", everyday, MODULI_CALL(ieee::round), sleef(SLEEF_PAIR(round)), copy);
  add(one, "floor", everyday, MODULI_CALL(ieee::floor), sleef(SLEEF_PAIR(floor)), copy);
  add(two, "delta_phi", angles, MODULI_CALL(angles::delta_phi), std::pair("a - b", on_each<V>(std::minus{})));
  add(two, "phi", angles, MODULI_CALL(angles::phi), std::pair("libmvec", on_each<V>(atan2)));
  add(std::integral_constant<int, 4>(), "signed_angle", angles, MODULI_CALL(angles::signed_angle),
      std::pair("libmvec", on_each<V>(two_atan2)));
}

Benchmarks rows() {
  set_threads(1);
  Benchmarks all;
  for (const int log_size : {15, 24}) {
    add_rows<double>(all, log_size);
    add_rows<float>(all, log_size);
  }
  return all;
}

}  // namespace
}  // namespace moduli::cli

int main(int argc, char** argv) { return moduli::cli::benchmark_main(argc, argv, moduli::cli::rows); }
