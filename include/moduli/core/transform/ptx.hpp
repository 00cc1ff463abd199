// Operations on 64-bit words in a CUDA thread, whose registers have 32 bits. Written with the carry flag,
// which C++ cannot name, they take a quarter fewer instructions.
#pragma once

#if defined(__CUDA_ARCH__)
#include <cstdint>

namespace moduli::detail::ptx {

/// x + addend if that carries, else x.
__device__ __forceinline__ std::uint64_t add_if_carry(std::uint64_t x, std::uint64_t addend) {
  asm("{ .reg .u32 x0, x1, a0, a1, carry; .reg .pred carried;"
      "mov.b64 {x0, x1}, %0; mov.b64 {a0, a1}, %1;"
      "add.cc.u32 a0, x0, a0; addc.cc.u32 a1, x1, a1; addc.u32 carry, 0, 0; setp.ne.u32 carried, carry, 0;"
      "selp.u32 x0, a0, x0, carried; selp.u32 x1, a1, x1, carried; mov.b64 %0, {x0, x1}; }"
      : "+l"(x)
      : "l"(addend));
  return x;
}

/// sum + a b, as one instruction. The assembler would split a plain sum of products, and add its parts.
__device__ __forceinline__ std::uint64_t add_product(std::uint64_t sum, std::uint32_t a, std::uint32_t b) {
  asm("{ .reg .u32 low, high; mov.b64 {low, high}, %0;"
      "mad.lo.cc.u32 low, %1, %2, low; madc.hi.u32 high, %1, %2, high; mov.b64 %0, {low, high}; }"
      : "+l"(sum)
      : "r"(a), "r"(b));
  return sum;
}

/// The high word of a b without the product of the low halves: short by at most 1.
__device__ __forceinline__ std::uint64_t mul_high_estimate(std::uint64_t a, std::uint64_t b) {
  asm("{ .reg .u32 a0, a1, b0, b1, low, middle, high; .reg .u64 cross;"
      "mov.b64 {a0, a1}, %0; mov.b64 {b0, b1}, %1;"
      "mul.wide.u32 cross, a0, b1; mov.b64 {low, middle}, cross;"
      "mad.lo.cc.u32 low, a1, b0, low; madc.hi.cc.u32 middle, a1, b0, middle; addc.u32 high, 0, 0;"
      "mad.lo.cc.u32 middle, a1, b1, middle; madc.hi.u32 high, a1, b1, high; mov.b64 %0, {middle, high}; }"
      : "+l"(a)
      : "l"(b));
  return a;
}

/// The low word of a b + c d, as one chain of multiply-adds.
__device__ __forceinline__ std::uint64_t sum_of_products(std::uint64_t a, std::uint64_t b, std::uint64_t c,
                                                         std::uint64_t d) {
  asm("{ .reg .u32 a0, a1, b0, b1, c0, c1, d0, d1, low, high;"
      "mov.b64 {a0, a1}, %0; mov.b64 {b0, b1}, %1; mov.b64 {c0, c1}, %2; mov.b64 {d0, d1}, %3;"
      "mul.wide.u32 %0, a0, b0; mov.b64 {low, high}, %0;"
      "mad.lo.u32 high, a0, b1, high; mad.lo.u32 high, a1, b0, high;"
      "mad.lo.cc.u32 low, c0, d0, low; madc.hi.u32 high, c0, d0, high;"
      "mad.lo.u32 high, c0, d1, high; mad.lo.u32 high, c1, d0, high; mov.b64 %0, {low, high}; }"
      : "+l"(a)
      : "l"(b), "l"(c), "l"(d));
  return a;
}

}  // namespace moduli::detail::ptx
#endif
