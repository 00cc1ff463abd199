// The CPU's floating-point mode.
#pragma once

#include <cstdint>

namespace moduli::detail {

/// While it lives, this thread rounds to nearest, keeps subnormals and traps nothing. Merely loading a
/// library that was linked with -ffast-math can turn subnormals off. The earlier mode comes back at the end.
class StandardRounding {
 public:
  StandardRounding() : saved_(mode()) {
    if ((saved_ & ~flags) != standard) set_mode(standard);
  }
  StandardRounding(const StandardRounding&) = delete;
  StandardRounding& operator=(const StandardRounding&) = delete;
  ~StandardRounding() {
    if (((mode() ^ saved_) & ~flags) != 0) set_mode(saved_);
  }

 private:
#if defined(__x86_64__)
  static constexpr unsigned standard = 0x1F80;
  static constexpr unsigned flags = 0x3F;
  static unsigned mode() { return __builtin_ia32_stmxcsr(); }
  static void set_mode(unsigned value) { __builtin_ia32_ldmxcsr(value); }
#else
  static constexpr unsigned standard = 0;
  static constexpr unsigned flags = 0;
  static unsigned mode() {
    std::uint64_t value = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(value));
    return value;
  }
  static void set_mode(std::uint64_t value) { __asm__ volatile("msr fpcr, %0" : : "r"(value) : "memory"); }
#endif
  unsigned saved_;
};

}  // namespace moduli::detail
