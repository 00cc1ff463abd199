// The floating functions on one thread, beside SLEEF's and libmvec's widest vectors, and beside a copy.
#include <immintrin.h>
#include <sleef.h>

#include <cmath>
#include <cstring>
#include <numbers>

#include "bench/real_cases.hpp"
#include "moduli/runtime.hpp"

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

template <class T>
class Sides {
 public:
  Sides(Operands kind, std::size_t n)
      : n_(n), values_(std::make_shared<std::vector<T>>(real_operands<T>(kind, n))) {
    values_->resize(5 * n + 64);
  }

  /// call(x..., out), on spans.
  template <int Count>
  Side arrays(const std::string& name, auto call) const {
    return {name, [*this, call](std::size_t repeats) {
              [&]<int... I>(std::integer_sequence<int, I...>) {
                for (; repeats > 0; --repeats) call(std::span(at(I), n_)..., std::span(at(4), n_));
              }
              (std::make_integer_sequence<int, Count>{});
            }};
  }

  /// out = call(x...), on each vector or number V.
  template <int Count, class V>
  Side each(const std::string& name, auto call) const {
    return arrays<Count>(name, [call, *this](auto... spans) {
      const std::array<T*, Count + 1> all = {spans.data()...};
      [&]<int... I>(std::integer_sequence<int, I...>) {
        for (std::size_t i = 0, n = n_; i < n; i += sizeof(V) / sizeof(T)) {
          const V result = call(*reinterpret_cast<const V*>(all[I] + i)...);
          std::memcpy(all[Count] + i, &result, sizeof result);
        }
      }
      (std::make_integer_sequence<int, Count>{});
    });
  }

 private:
  /// On cache lines, which suits the peers.
  [[nodiscard]] T* at(int index) const {
    return values_->data() + (0 - reinterpret_cast<std::uintptr_t>(values_->data())) % 64 / sizeof(T) +
           index * n_;
  }

  std::size_t n_;
  std::shared_ptr<std::vector<T>> values_;
};

template <class T>
auto for_type(auto for_floats, auto for_doubles) {
  return std::get < sizeof(T) == 4 ? 0 : 1 > (std::pair(for_floats, for_doubles));
}

#define CALL(name) [](auto... x) { return name(x...); }

template <class T>
void add_rows(Benchmarks& rows, int log_size) {
  using V = decltype(for_type<T>(Floats{}, Doubles{}));
  const std::size_t n = std::size_t{1} << log_size;
  const auto add = [&](const char* function, Operands kind, auto sides) {
    rows.push_back({real_row_name<T>(function, kind, log_size), "element", static_cast<double>(n),
                    [=] { return sides(Sides<T>(kind, n)); }});
  };
  const auto exact = [&]<int Count>(const char* function, Operands kind, auto ours, auto sleef, auto libm) {
    add(function, kind, [=](const Sides<T>& s) {
      std::vector sides = {s.template arrays<Count>("moduli", ours),
                           s.template each<Count, V>("SLEEF", sleef)};
      if constexpr (Count == 1)
        sides.push_back(
            s.template arrays<1>("copy", [](auto x, auto out) { std::ranges::copy(x, out.begin()); }));
      if (log_size < 16)
        sides.insert(sides.end(),
                     {s.template each<Count, T>("scalar", ours), s.template each<Count, T>("glibc", libm)});
      return sides;
    });
  };
  for (const Operands kind : {Operands::everyday, Operands::any_bits}) {
    if (log_size > 16 && kind == Operands::any_bits) continue;
    exact.template operator()<2>("fmod", kind, CALL(ieee::fmod), for_type<T>(SLEEF_PAIR(fmod)),
                                 CALL(std::fmod));
    exact.template operator()<2>("remainder", kind, CALL(ieee::remainder), for_type<T>(SLEEF_PAIR(remainder)),
                                 CALL(std::remainder));
  }
  exact.template operator()<1>("round", Operands::everyday, CALL(ieee::round), for_type<T>(SLEEF_PAIR(round)),
                               CALL(std::round));
  exact.template operator()<1>("floor", Operands::everyday, CALL(ieee::floor), for_type<T>(SLEEF_PAIR(floor)),
                               CALL(std::floor));

  const auto atan2 = for_type<T>(LIBMVEC_ATAN2);
  const auto wrap = [](V x) {
    constexpr T pi = std::numbers::pi_v<T>;
    return x > pi ? x - 2 * pi : x < -pi ? x + 2 * pi : x;
  };
  add("delta_phi", Operands::angles, [](const Sides<T>& s) {
    return std::vector{s.template arrays<2>("moduli", CALL(angles::delta_phi)),
                       s.template each<2, V>("a - b", std::minus{})};
  });
  add("phi", Operands::angles, [=](const Sides<T>& s) {
    return std::vector{s.template arrays<2>("moduli", CALL(angles::phi)),
                       s.template each<2, V>("libmvec", atan2)};
  });
  add("signed_angle", Operands::angles, [=](const Sides<T>& s) {
    return std::vector{s.template arrays<4>("moduli", CALL(angles::signed_angle)),
                       s.template each<4, V>("libmvec", [=](V x1, V y1, V x2, V y2) {
                         return wrap(atan2(y2, x2) - atan2(y1, x1));
                       })};
  });
  for (const Operands kind : {Operands::everyday, Operands::any_bits}) {
    add("wrap", kind,
        [](const Sides<T>& s) { return std::vector{s.template arrays<1>("moduli", CALL(angles::wrap))}; });
  }
}

Benchmarks rows() {
  set_threads(1);
  Benchmarks all;
  for (const int log_size : {12, 15, 24}) {
    add_rows<double>(all, log_size);
    add_rows<float>(all, log_size);
  }
  return all;
}

}  // namespace
}  // namespace moduli::cli

int main(int argc, char** argv) { return moduli::cli::benchmark_main(argc, argv, moduli::cli::rows); }
