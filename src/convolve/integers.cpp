// A product of integers is that of their limbs as polynomials, with the carries passed on.
#include "moduli/integers.hpp"

#include <gmp.h>

#include "convolve/exact.hpp"
#include "moduli/runtime.hpp"

namespace moduli {
namespace detail {
namespace {

using std::size_t;
using std::uint64_t;
using Limbs = std::span<const uint64_t>;

/// Whether the transforms overtake GMP's schoolbook and Toom products, by measurement.
bool is_worth_transforms(size_t longer, size_t shorter) {
  constexpr std::array<size_t, 4> by_set = {max_transform_length, 1200, 500, 400};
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

// A term is below 2^158, so it and a carry fit three limbs.
using Carry = std::array<uint64_t, 2>;

template <class Terms>
Carry write_limbs(const Terms terms, size_t count, uint64_t* out) {
  Wide<uint64_t> carry{0, 0};
  for (size_t j = 0; j < count; ++j) {
    const auto words = terms.unsigned_term(j);
    if constexpr (std::tuple_size_v<decltype(words)> >= 3) {
      const Wide<uint64_t> low = Wide<uint64_t>{carry.high, carry.low} + Wide<uint64_t>{0, words[0]};
      out[j] = low.low;
      carry = Wide<uint64_t>{words[2], words[1]} + Wide<uint64_t>{0, low.high};
    }
  }
  return {carry.low, carry.high};
}

void multiply_by_transforms(Limbs a, Limbs b, std::span<uint64_t> out, Device device) {
  const ExactProduct product(a, b, UINT64_MAX, UINT64_MAX, {.device = device});
  const size_t terms = out.size() - 1;
  // Each part starts with no carry, and its own is added afterwards.
  std::vector<Carry> carries((terms + part_size - 1) / part_size);
  product.for_each_part([&](size_t first, size_t count, const auto& part) {
    carries[first / part_size] = write_limbs(part, count, &out[first]);
  });
  out.back() = 0;
  for (size_t part = 0; part < carries.size(); ++part) {
    const std::span rest = out.subspan(std::min((part + 1) * part_size, terms));
    mpn_add(rest.data(), rest.data(), std::ssize(rest), carries[part].data(),
            std::min<mp_size_t>(2, std::ssize(rest)));
  }
}

}  // namespace
}  // namespace detail

void multiply(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b,
              std::span<std::uint64_t> out, Device device) {
  require(device);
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
