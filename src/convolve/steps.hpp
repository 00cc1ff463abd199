// The steps on either side of a product's transforms, as each device does them.
#pragma once

#include <span>

#include "convolve/pieces.hpp"
#include "convolve/recombination.hpp"
#include "moduli/view.hpp"
#include "platform/dispatch.hpp"

namespace moduli::detail {

/// These hold any sum of 2^30 products of two 128-bit numbers.
inline constexpr std::size_t most_primes = 6;

/// Rows of a caller's coefficients. It is a View of two axes that is quicker to cut up.
struct Terms {
  std::byte* data;
  Element element;
  std::size_t rows;
  std::size_t count;
  std::ptrdiff_t row_stride;
  std::ptrdiff_t stride;

  /// Of a view of one axis.
  static Terms of(const View& row) {
    return {row.data, row.element, 1, row.shape[-1].size, 0, row.shape[-1].stride};
  }

  [[nodiscard]] Terms slice(std::size_t first, std::size_t size) const {
    return {data + static_cast<std::ptrdiff_t>(first) * stride, element, rows, size, row_stride, stride};
  }
  [[nodiscard]] Terms rows_from(std::size_t first, std::size_t size) const {
    return {data + static_cast<std::ptrdiff_t>(first) * row_stride, element, size, count, row_stride, stride};
  }
  /// Whether each row is a plain array of 32 or 64 bits.
  [[nodiscard]] bool has_words() const {
    return (element.bytes == 4 || element.bytes == 8) && stride == element.bytes &&
           ((reinterpret_cast<std::uintptr_t>(data) | row_stride) & (element.bytes - 1)) == 0;
  }
  [[nodiscard]] Output view(bool on_gpu) const {
    Shape shape;
    shape.append({rows, row_stride});
    shape.append({count, stride});
    return Output({data, element, on_gpu, shape});
  }
};

/// Rows of words in scratch space, for each of some primes.
template <class T>
struct Residues {
  T* words;
  std::size_t prime_pitch;
  std::size_t row_pitch;

  [[nodiscard]] MODULI_INLINE T* row(std::size_t prime, std::size_t index) const {
    return words + prime * prime_pitch + index * row_pitch;
  }
  [[nodiscard]] Residues from(std::size_t prime, std::size_t term) const {
    return {row(prime, 0) + term, prime_pitch, row_pitch};
  }
  /// The first prime's.
  [[nodiscard]] Terms terms(std::size_t rows, std::size_t count) const {
    return {reinterpret_cast<std::byte*>(words),
            Element::of<T>(),
            rows,
            count,
            static_cast<std::ptrdiff_t>(row_pitch * sizeof(T)),
            sizeof(T)};
  }
};

namespace cuda {

/// Reduces terms of up to 64 bits modulo largest + 1 and then each prime, and pads each row with zeros.
template <class T>
void load(const Terms& from, std::uint64_t largest, const Residues<T>& to, std::size_t padded,
          std::span<const u128> primes, Device device, Stream stream);

template <class T>
void mix(const Mixing<T>& mixing, const Residues<T>& residues, std::size_t rows, std::span<const u128> primes,
         Device device, Stream stream);

/// The output is of plain 64-bit words.
void recombine(const Recombination& recombination, const Residues<std::uint64_t>& residues, const Terms& out,
               Device device, Stream stream);

}  // namespace cuda
}  // namespace moduli::detail

namespace moduli {

MODULI_DECLARE_PER_ISA(
    /// Copies words modulo the prime, which is above 2^44 unless it is above the largest. Returns false, with
    /// the output spoiled, if any is above the largest.
    template <class From, class To>
    bool move_terms(const From* from, std::size_t count, From largest, To* to, To prime);
    /// The width is whole vectors.
    template <class T>
    void mix_strip(const detail::Mixing<T>& mixing, T prime, T* row, std::size_t first, std::size_t width);
    void recombine(const detail::Recombination& recombination, std::uint64_t* residues, std::size_t pitch,
                   std::size_t count, std::uint64_t* out);)

}  // namespace moduli
