#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <optional>
#include <string>

#include "moduli/runtime.hpp"

namespace moduli {
namespace {

constexpr std::array<std::string_view, 4> names = {"scalar", "avx2", "avx512f", "avx512ifma"};

// Each test lists the flags that cmake/Modules.cmake gives the set.
Isa best_supported() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2"))) {
    return Isa::scalar;
  }
  if (!(__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))) {
    return Isa::avx2;
  }
  return __builtin_cpu_supports("avx512ifma") ? Isa::avx512ifma : Isa::avx512f;
#else
  return Isa::scalar;
#endif
}

Isa cap_from_environment() {
  const char* variable = std::getenv("MODULI_ISA");
  const std::string_view name = variable != nullptr ? variable : "";
  if (name.empty() || name == "avx512") return Isa::avx512ifma;
  if (name == "neon") return Isa::scalar;  // No x86 set is at or below it.
  const auto* found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) {
    throw std::invalid_argument("MODULI_ISA is '" + std::string(name) +
                                "': use scalar, avx2, avx512f (no IFMA), avx512 or neon");
  }
  return static_cast<Isa>(found - names.begin());
}

std::atomic<std::optional<Isa>> chosen{std::nullopt};

}  // namespace

Isa isa() {
  if (const auto set = chosen.load(std::memory_order_relaxed)) return *set;
  static const Isa by_default = std::min(best_supported(), cap_from_environment());
  return by_default;
}

void set_isa(Isa cap) { chosen = std::min(best_supported(), cap); }

std::vector<Isa> supported_isas() {
  std::vector<Isa> sets;
  for (int i = 0; i <= static_cast<int>(best_supported()); ++i) sets.push_back(static_cast<Isa>(i));
  return sets;
}

std::string_view to_string(Isa set) { return names.at(static_cast<std::size_t>(set)); }

}  // namespace moduli
