// What the CPU's back end calls in the code that is compiled for each instruction set.
#pragma once

#include "arrays/job.hpp"
#include "platform/dispatch.hpp"

namespace moduli::detail::cpu {

/// The most elements in a block, but for a light operation.
inline constexpr std::size_t max_block = 1024;
/// A vector kernel takes multiples of so many elements.
inline constexpr std::size_t max_granule = 32;

/// Element i of a block is word i & mask. With a mask of one granule, that granule repeats.
struct Words {
  void* data;
  std::size_t mask;
  bool is_signed;
};

struct Block {
  std::size_t count;
  Words operands[3];
  Words moduli;
  Words out;  ///< With no data, the kernel only checks.
  bool one_modulus;
  const MapJob* job;
};

struct Kernel {
  /// Returns the first element that fails, or no_failure.
  std::size_t (*run)(const Block&);
  std::size_t granule;
  int word_bytes;
};

/// `count` indices of a space from `first`, in an array that starts at `base`.
struct Stretch {
  const Space* space;
  const Access* access;
  std::byte* base;
  std::size_t first;
  std::size_t count;
};

/// root_of_even_order
template <class T>
T generator_for(T prime);
/// Up to a granule of them. False if one has no inverse.
template <class T>
bool invert_words(T modulus, T* words, int count);

}  // namespace moduli::detail::cpu

namespace moduli {

MODULI_DECLARE_PER_ISA(
    /// Its words have at least `word_bytes` bytes. The vector sets have none above 8.
    detail::cpu::Kernel array_kernel(detail::Op op, int word_bytes, u128 bound);
    /// Signed elements are extended, and wide ones are cut.
    void gather(const detail::cpu::Stretch& from, void* words, int word_bytes);
    void scatter(const void* words, int word_bytes, const detail::cpu::Stretch& to);)

}  // namespace moduli
