// The CPU's settings, and the error for a job that is too large.
#pragma once

#include <new>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace moduli {

std::string_view version();

/// CPU threads that one call may use: MODULI_THREADS, or the cores that the process may run on.
int threads();
/// From 1 to max_threads; 0 restores the default.
void set_threads(int count);
inline constexpr int max_threads = 1024;

/// Instruction sets, slowest first. All give the same bits.
enum class Isa { scalar, avx2, avx512f, avx512ifma };

/// The set that new plans use: the best that this CPU has, capped by MODULI_ISA or set_isa.
Isa isa();
/// Caps the set for plans made from now on.
void set_isa(Isa cap);
/// The sets that this CPU runs, slowest first.
std::vector<Isa> supported_isas();
std::string_view to_string(Isa set);

/// A size that does not fit in the host's or a device's memory. Thrown before any output is written.
class OutOfMemory : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

namespace detail {
/// A vector of zeros, or OutOfMemory.
template <class T>
std::vector<T> zeros(std::size_t count) {
  try {
    return std::vector<T>(count);
  } catch (const std::bad_alloc&) {
    throw OutOfMemory("no room for a result of " + std::to_string(count) +
                      " values: use a smaller size, or free some memory");
  }
}
}  // namespace detail

}  // namespace moduli
