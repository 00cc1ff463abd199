#include "convolve/moves.hpp"

#include <cstring>

#include "moduli/arrays.hpp"

namespace moduli::detail {
namespace {

using std::size_t, std::uint32_t, std::uint64_t;

/// Whether all rows were plain words up to `largest`, and so have been copied modulo the prime.
bool moves_quickly(const Terms& from, uint64_t largest, const Terms& to, uint64_t prime) {
  if (!from.has_words() || !to.has_words()) return false;
  const auto move = [&]<class From, class To>(From most, To modulus) {
    for (size_t row = 0; row < from.rows; ++row) {
      const auto* words = reinterpret_cast<const From*>(from.rows_from(row, 1).data);
      auto* out = reinterpret_cast<To*>(to.rows_from(row, 1).data);
      if (!MODULI_DISPATCH(isa(), move_terms(words, from.count, most, out, modulus))) return false;
    }
    return true;
  };
  const auto most = static_cast<uint64_t>(std::min<u128>(largest, from.element.max()));
  const auto to_words = [&](auto limit) {
    return to.element.bytes == 4 ? move(limit, uint32_t(prime)) : move(limit, prime);
  };
  return from.element.bytes == 4 ? to_words(uint32_t(most)) : to_words(most);
}

}  // namespace

template <class T>
void load_terms(const Terms& from, std::optional<std::uint64_t> largest, const Residues<T>& to,
                std::size_t padded, std::span<const u128> primes, const Site& site) {
  const bool gpu = site.is_gpu();
  const bool narrow = sizeof(T) <= 8 && from.element.bytes <= 8;
  if constexpr (MODULI_CUDA && sizeof(T) <= 8) {
    if (gpu && narrow && (largest || !from.element.is_signed)) {
      return cuda::load(from, largest.value_or(UINT64_MAX), to, padded, primes, site.device(), site.stream());
    }
  }
  for (size_t i = 0; i < primes.size(); ++i) {
    const Terms row = to.from(i, 0).terms(from.rows, from.count);
    if (gpu || !narrow ||
        !moves_quickly(from, largest.value_or(UINT64_MAX), row, static_cast<uint64_t>(primes[i]))) {
      if (largest) mod(from.view(gpu), row.view(gpu), u128{*largest} + 1, site.placement());
      mod((largest ? row : from).view(gpu), row.view(gpu), primes[i], site.placement());
    }
    if (gpu) {
      mod(0, row.slice(from.count, padded - from.count).view(gpu), 1, site.placement());
    } else {
      for (size_t k = 0; k < from.rows; ++k)
        std::memset(to.row(i, k) + from.count, 0, (padded - from.count) * sizeof(T));
    }
  }
}

template void load_terms(const Terms&, std::optional<uint64_t>, const Residues<uint32_t>&, size_t,
                         std::span<const u128>, const Site&);
template void load_terms(const Terms&, std::optional<uint64_t>, const Residues<uint64_t>&, size_t,
                         std::span<const u128>, const Site&);
template void load_terms(const Terms&, std::optional<uint64_t>, const Residues<u128>&, size_t,
                         std::span<const u128>, const Site&);

void store(const Terms& from, const Terms& to, const Site& site) {
  // No residue is all ones, so none is reduced.
  if (!site.is_gpu() && moves_quickly(from, UINT64_MAX - 1, to, UINT64_MAX)) return;
  copy(from.view(site.is_gpu()), to.view(site.is_gpu()), site.placement());
}

}  // namespace moduli::detail
