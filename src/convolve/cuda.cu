#include "arrays/formulas.hpp"
#include "convolve/steps.hpp"
#include "platform/launch.cuh"

namespace moduli::detail::cuda {
namespace {

using std::size_t, std::uint64_t;

template <class T>
struct Load {
  Terms from;
  Residues<T> to;
  Divisor padded;
  Modulus<uint64_t> modulus;
  int count;
  uint64_t primes[most_primes];
  uint64_t reciprocals[most_primes];

  __device__ void operator()(size_t index) const {
    const auto [row, j] = padded.divide(index);
    uint64_t word = 0;
    if (j < from.count) {
      const std::byte* place = from.data + static_cast<std::ptrdiff_t>(row) * from.row_stride +
                               static_cast<std::ptrdiff_t>(j) * from.stride;
      with_type(from.element, [&]<class I>(I /*element*/) {
        word = static_cast<uint64_t>(+*reinterpret_cast<const I*>(place));
      });
      word = canonical(modulus, word, largest_positive<uint64_t>(from.element.is_signed));
    }
    for (int i = 0; i < count; ++i)
      to.row(i, row)[j] = static_cast<T>(reduce_word(word, primes[i], reciprocals[i]));
  }
};

template <class T>
struct Mix {
  Mixing<T> mixing;
  Residues<T> residues;
  int run_bits;
  Divisor rows;
  T primes[most_primes];
  Twiddle<T> matrix[Pieces::most_cosets * Pieces::most_cosets];

  __device__ void operator()(size_t index) const {
    const auto [prime, row] = rows.divide(index >> run_bits);
    Mixing<T> own = mixing;
    own.matrix = matrix;
    Strip<ScalarLanes<T>>(own, primes[prime], residues.row(prime, row), index & (own.pieces.run - 1), 1)
        .mix();
  }
};

template <int Primes>
struct Recombine {
  Recombination recombination;
  Residues<uint64_t> residues;
  Terms out;
  Divisor count;

  __device__ void operator()(size_t index) const {
    const auto [row, j] = count.divide(index);
    auto* const words =
        reinterpret_cast<uint64_t*>(out.data + static_cast<std::ptrdiff_t>(row) * out.row_stride);
    recombination.apply<ScalarLanes<uint64_t>, Primes>(residues.row(0, row) + j, residues.prime_pitch,
                                                       words + j);
  }
};

}  // namespace

template <class T>
void load(const Terms& from, uint64_t largest, const Residues<T>& to, size_t padded,
          std::span<const u128> primes, Device device, Stream stream) {
  const DeviceScope scope(device);
  Load<T> step{from, to, Divisor::of(padded), modulus_of(largest + 1), static_cast<int>(primes.size()),
               {},   {}};
  for (size_t i = 0; i < primes.size(); ++i) {
    step.primes[i] = static_cast<uint64_t>(primes[i]);
    step.reciprocals[i] = Divisor::of(step.primes[i]).reciprocal;
  }
  for_each(from.rows * padded, step, stream);
}

template <class T>
void mix(const Mixing<T>& mixing, const Residues<T>& residues, size_t rows, std::span<const u128> primes,
         Device device, Stream stream) {
  const DeviceScope scope(device);
  Mix<T> step{mixing, residues, bit_length(mixing.pieces.run) - 1, Divisor::of(rows), {}, {}};
  std::ranges::copy(primes, step.primes);
  if (mixing.pieces.are_cosets) std::copy_n(mixing.matrix, std::size(step.matrix), step.matrix);
  for_each(primes.size() * rows * mixing.pieces.run, step, stream);
}

void recombine(const Recombination& recombination, const Residues<uint64_t>& residues, const Terms& out,
               Device device, Stream stream) {
  const DeviceScope scope(device);
  recombination.with_primes([&](auto primes) {
    for_each(out.rows * out.count, Recombine<primes>{recombination, residues, out, Divisor::of(out.count)},
             stream);
  });
}

template void load(const Terms&, uint64_t, const Residues<std::uint32_t>&, size_t, std::span<const u128>,
                   Device, Stream);
template void load(const Terms&, uint64_t, const Residues<uint64_t>&, size_t, std::span<const u128>, Device,
                   Stream);
template void mix(const Mixing<std::uint32_t>&, const Residues<std::uint32_t>&, size_t, std::span<const u128>,
                  Device, Stream);
template void mix(const Mixing<uint64_t>&, const Residues<uint64_t>&, size_t, std::span<const u128>, Device,
                  Stream);
template void mix(const Mixing<u128>&, const Residues<u128>&, size_t, std::span<const u128>, Device, Stream);

}  // namespace moduli::detail::cuda
