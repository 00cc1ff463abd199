// A product of integers is that of their limbs as polynomials, with the carries passed on.
#include "moduli/integers.hpp"

#include <gmp.h>

#include <array>
#include <mutex>

#include "convolve/exact.hpp"
#include "convolve/limbs.hpp"
#include "moduli/runtime.hpp"

namespace moduli {
namespace detail {
namespace {

using std::size_t;
using std::uint64_t;
using Limbs = std::span<const uint64_t>;

/// Whether the transforms overtake GMP's schoolbook and Toom products, by measurement.
bool is_worth_transforms(size_t longer, size_t shorter) {
  constexpr std::array<size_t, 4> by_set = {max_transform_length, 450, 190, 150};
  if (shorter < by_set.back() / 4) return false;  // Asking for the set would show in so short a product.
  const size_t fewest = by_set.at(static_cast<size_t>(isa()));
  return shorter >= (longer >= 16 * shorter ? fewest / 4 : fewest);
}

void multiply_by_gmp(Limbs longer, Limbs shorter, std::span<uint64_t> out) {
  // Making views would take as long as a short product.
  const auto meets_out = [out](Limbs factor) {
    return factor.data() < out.data() + out.size() && out.data() < factor.data() + factor.size();
  };
  if (meets_out(longer) || meets_out(shorter)) {
    auto apart = zeros<uint64_t>(out.size());
    multiply_by_gmp(longer, shorter, apart);
    std::ranges::copy(apart, out.begin());
  } else if (longer.data() == shorter.data() && longer.size() == shorter.size()) {
    mpn_sqr(out.data(), longer.data(), std::ssize(longer));
  } else {
    mpn_mul(out.data(), longer.data(), std::ssize(longer), shorter.data(), std::ssize(shorter));
  }
}

/// What a run of limbs leaves for those after it.
struct Carry {
  size_t limb;
  std::array<uint64_t, 2> words;
};

void multiply_by_transforms(Limbs a, Limbs b, std::span<uint64_t> out, Device device) {
  const PrimeSet& set = PrimeSet::holding(b.size(), UINT64_MAX, UINT64_MAX, false);
  std::mutex mutex;
  std::vector<Carry> carries;
  multiply_exactly(
      a, b, out.first(out.size() - 1), set, {.device = device},
      [&](const uint64_t* digits, size_t pitch, size_t first, size_t count) {
        const auto [high, low] = halves(MODULI_DISPATCH(
            isa(), write_limbs(set.primes().data(), set.primes().size(), digits, pitch, count, &out[first])));
        const std::lock_guard lock(mutex);
        carries.push_back({first + count, {low, high}});
      });
  out.back() = 0;
  for (const auto& [limb, words] : carries) {
    const std::span rest = out.subspan(limb);
    mpn_add(rest.data(), rest.data(), std::ssize(rest), words.data(),
            std::min<mp_size_t>(2, std::ssize(rest)));
  }
}

}  // namespace
}  // namespace detail

void multiply(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b,
              std::span<std::uint64_t> out, Device device) {
  if (device.is_cuda()) require(device);
  if (out.size() != a.size() + b.size() || out.size() > max_transform_length) {
    throw std::invalid_argument("the output has " + std::to_string(out.size()) + " limbs: give it " +
                                std::to_string(a.size() + b.size()) + ", which may be at most 2^30");
  }
  if (a.size() < b.size()) std::swap(a, b);
  if (b.empty()) {
    std::ranges::fill(out, 0);
  } else if (device.is_cuda() || detail::is_worth_transforms(a.size(), b.size())) {
    detail::multiply_by_transforms(a, b, out, device);
  } else {
    detail::multiply_by_gmp(a, b, out);
  }
}

std::vector<std::uint64_t> multiply(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b,
                                    Device device) {
  auto out = detail::zeros<std::uint64_t>(a.size() + b.size());
  multiply(a, b, out, device);
  return out;
}

}  // namespace moduli
