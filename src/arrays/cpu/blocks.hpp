// Hands a kernel its blocks: in place where an array is a row of its words, and else through a buffer.
#pragma once

#include <cstring>

#include "arrays/cpu/kernels.hpp"
#include "arrays/formulas.hpp"
#include "platform/memory.hpp"

namespace moduli::detail::cpu {

inline Kernel kernel_for(const MapJob& job, std::size_t count, Isa set) {
  // A granule of lanes costs about as much as this many single words.
  constexpr std::size_t few = 4;
  return MODULI_DISPATCH(count < few ? Isa::scalar : set, array_kernel(job.op, job.word_bytes(), job.bound));
}

/// Cuts a range of a space's indices into blocks.
class Cutter {
 public:
  Cutter(const Space& space, const Kernel& kernel, Isa set) : space_(space), kernel_(kernel), set_(set) {}

  /// The size of the block that starts at `first`: whole granules, or less than one.
  [[nodiscard]] std::size_t size_at(std::size_t first, std::size_t end, std::size_t most = max_block) const {
    std::size_t size = std::min(end - first, most);
    if (space_.axes > 1 && keeps_to_runs()) size = std::min(size, space_.sizes[0] - first % space_.sizes[0]);
    return size > kernel_.granule ? size & ~(kernel_.granule - 1) : size;
  }

  /// The same for arrays that need no buffer. A long block starts on a cache line of the output.
  [[nodiscard]] std::size_t run_at(std::size_t first, std::size_t end, const Access& out) const {
    const std::size_t count = size_at(first, end, SIZE_MAX);
    if (count < 2 * max_block) return count;
    const std::size_t lead = elements_before_line(out.data + out.offset(space_, first), out.element.bytes);
    return lead == 0 ? count : size_at(first, first + lead);
  }

  [[nodiscard]] std::size_t padded(std::size_t count) const {
    return (count + kernel_.granule - 1) & ~(kernel_.granule - 1);
  }

  [[nodiscard]] bool repeats(const Access& access) const { return is_even(access) && access.strides[0] == 0; }
  [[nodiscard]] bool is_in_place(const Access& access) const {
    return is_even(access) && access.strides[0] == kernel_.word_bytes &&
           access.element.bytes == kernel_.word_bytes;
  }

  [[nodiscard]] bool needs_no_room(std::span<const Access> inputs) const {
    return std::ranges::all_of(inputs,
                               [&](const Access& input) { return repeats(input) || is_in_place(input); });
  }

  /// The block's elements of an array that starts `shift` bytes on. The first of them also fills the granule.
  /// Of an array that repeats, a count of 0 reads just one word.
  Words read(const Access& access, std::size_t first, std::size_t count, void* buffer,
             std::ptrdiff_t shift = 0) const {
    if (count == padded(count) && is_in_place(access)) {
      return {access.data + shift + access.offset(space_, first), SIZE_MAX, access.element.is_signed};
    }

    const std::size_t distinct = repeats(access) ? 1 : count;
    // A number is held at its full width, with its sign extended.
    if (access.data == nullptr) {
      std::memcpy(buffer, &access.number, sizeof access.number);
    } else {
      const Stretch stretch{&space_, &access, access.data + shift, first, distinct};
      MODULI_DISPATCH(set_, gather(stretch, buffer, kernel_.word_bytes));
    }
    if (count > 0) fill(buffer, distinct, padded(distinct), buffer);
    return {buffer, repeats(access) ? kernel_.granule - 1 : SIZE_MAX, access.element.is_signed};
  }

  /// Where a kernel may write the block.
  Words place_for(const Access& out, std::size_t first, std::size_t count, void* buffer) const {
    const bool in_place = count == padded(count) && is_in_place(out);
    return {in_place ? out.data + out.offset(space_, first) : buffer, SIZE_MAX, false};
  }

  void write(const void* buffer, const Access& out, std::size_t first, std::size_t count,
             std::ptrdiff_t shift = 0) const {
    const Stretch stretch{&space_, &out, out.data + shift, first, count};
    MODULI_DISPATCH(set_, scatter(buffer, kernel_.word_bytes, stretch));
  }

  /// Sets the words from `first` to `end` to the one at `value`.
  void fill(void* words, std::size_t first, std::size_t end, const void* value) const {
    with_word(kernel_.word_bytes, [&]<class T>(T word) {
      std::memcpy(&word, value, sizeof word);
      std::fill(static_cast<T*>(words) + first, static_cast<T*>(words) + end, word);
    });
  }

 private:
  /// Shorter runs of the fastest axis are gathered, several to a block.
  [[nodiscard]] bool keeps_to_runs() const { return space_.sizes[0] >= 4 * max_granule; }
  /// Whether a block's elements are evenly spaced.
  [[nodiscard]] bool is_even(const Access& access) const { return access.flat || keeps_to_runs(); }

  const Space& space_;
  Kernel kernel_;
  Isa set_;
};

struct alignas(64) BlockBuffer {
  std::byte bytes[max_block * sizeof(u128)];
};

}  // namespace moduli::detail::cpu
