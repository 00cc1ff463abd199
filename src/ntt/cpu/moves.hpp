// The steps of a transform that only move words.
#pragma once

#include <cstddef>
#include <cstdint>

#include "moduli/core/config.hpp"
#include "platform/dispatch.hpp"

namespace moduli {

// reverse_bits: puts rows of 2^levels values, each of `width` words, in bit-reversed order. Threads may each
// do one of `parts` parts, a power of two.
// transpose: copies a matrix, whose rows are `pitch` apart, to the columns of another.
// narrow: shortens words, after reducing any that would not fit. The output may start where the input does.
// widen: lengthens words. The output may start where the input does.
MODULI_DECLARE_PER_ISA(template <class T>
                       void reverse_bits(T* values, std::size_t rows, int levels, std::size_t width,
                                         std::size_t part, std::size_t parts);
                       template <class T>
                       void transpose(T* out, std::size_t out_pitch, const T* in, std::size_t pitch,
                                      std::size_t rows, std::size_t columns);
                       template <class Short, class Long>
                       void narrow(Short* out, const Long* words, std::size_t count, Short prime);
                       template <class Short, class Long>
                       void widen(Long* out, const Short* words, std::size_t count);)

}  // namespace moduli
