// What the CPU engine calls in the code that is compiled for each instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>

#include "mersenne/tables.hpp"
#include "moduli/core/weighted/field31.hpp"
#include "moduli/core/weighted/field47.hpp"
#include "moduli/core/weighted/leaves.hpp"
#include "platform/dispatch.hpp"

namespace moduli {
namespace detail::weighted {

/// The points, with lanes, as [column group][prime][row]: so a column pass works in place.
/// At rest, a point's two digits take its parts' places, or where those are too narrow its first two primes'.
template <class System>
struct CpuJob {
  Plan<System> plan;
  void* data;
  std::size_t column_pitch;  // In points. One more than the rows, to spread a row over the cache's sets.
  bool prefetch;
};

/// Column groups [first, end). Carries run through them in order, one for each row and lane.
struct Strip {
  std::uint32_t first, end;
};

/// A strip's first groups wait as digits until the strip before it has given its carries.
/// Doubles need no worst case: the second word of one group takes what the first cannot, which is about
/// sqrt(N) / 8.
template <class System>
inline constexpr std::uint32_t waiting_groups = std::is_same_v<System, Doubles> ? 1 : absorbing_words / 2;

/// An operand lies as the line pass's scratch does, task after task.
struct LineTask {
  Product product;
  void* by;
  const void* minus;
};

struct CarryTask {
  Weighing rows;
  bool rest;
  // The addend, and its place.
  std::int64_t value;
  std::uint32_t group, row, lane, word;
};

template <class System>
struct CpuPasses {
  using Job = CpuJob<System>;
  int lanes;
  /// Where a lane's digit lies among its point's.
  int (*digit_slot)(int lane);
  /// From digits to transformed columns. On doubles it saves them, as [column group][row][word], unless that
  /// is null.
  void (*enter)(const Job& job, Strip strip, void* saved);
  /// `task` counts pair groups, and within them primes. The scratch holds two lines with lanes.
  void (*multiply_lines)(const Job& job, const LineTask& what, std::uint32_t task, void* scratch);
  /// From transformed columns to digits and, unless `rest`, back again but for the waiting groups.
  /// Returns the roundoff.
  double (*carry)(const Job& job, Strip strip, void* carries, const CarryTask& task);
  /// Into the waiting groups. For the strip at 0, each carry moves on a lane.
  void (*absorb)(const Job& job, Strip strip, const void* carries);
};

using AnyCpuPasses =
    std::variant<const CpuPasses<Primes31>*, const CpuPasses<Primes47>*, const CpuPasses<Doubles>*>;

}  // namespace detail::weighted

MODULI_DECLARE_PER_ISA(detail::weighted::AnyCpuPasses exact_passes();
                       detail::weighted::AnyCpuPasses double_passes();)

}  // namespace moduli
