#include <bit>

#include "arrays/elementwise.hpp"
#include "arrays/formulas.hpp"
#include "moduli/arrays.hpp"
#include "moduli/rns.hpp"
#include "moduli/runtime.hpp"
#include "platform/threads.hpp"
#include "rns/permutation.hpp"

namespace moduli {
namespace detail {
namespace {

void permute(const Permutation& permutation, const View& from, const View& to, const Site& site) {
  const std::size_t count = to.shape.size();
  if constexpr (MODULI_CUDA) {
    if (site.is_gpu())
      return cuda::permute(permutation, from.data, to.data, to.element.bytes, count, site.device(),
                           site.stream());
  }
  constexpr std::size_t share = 32768;
  with_word(to.element.bytes, [&]<class T>(T /*word*/) {
    parallel_for((count + share - 1) / share, threads(), [&](std::size_t part, int /*worker*/) {
      const Permutation own = permutation;  // No store can change a copy.
      const T* const source = reinterpret_cast<const T*>(from.data);
      T* const target = reinterpret_cast<T*>(to.data);
      for (std::size_t i = part * share, end = std::min(count, i + share); i < end; ++i)
        own.move(source, target, i);
    });
  });
}

}  // namespace
}  // namespace detail

void rns::automorphism(const View& a, AnyInteger g, const Output& out, const Moduli& moduli,
                       std::optional<Order> transformed, const Placement& where) {
  using Domain = detail::Permutation::Domain;
  const std::size_t n = a.shape[-1].size;
  const auto power = g.modulo(Modulus<std::uint32_t>::power_of_two(32));
  if (a.shape.axes() == 0 || !std::has_single_bit(n) || n > max_transform_length || power % 2 == 0) {
    throw std::invalid_argument("an automorphism needs an odd power, and rows of a power of two up to 2^30");
  }
  const View target = detail::conformed(out, a.shape);
  Moduli m = checked(moduli, where.stream);
  m.view = m.view.with_axis(0);
  detail::require_output(target, *m.bound);
  detail::Site site(where, {&a, &out, &m.view});
  if (a.shape.size() == 0) return;

  const Placement here = site.placement();
  const Element word = Element::holding(*m.bound);
  Shape sizes = a.shape;
  sizes.at(-1).size = transformed ? n : 2 * n;
  const View source = site.temporary(sizes, word);
  mod(a, Output(source.slice(-1, 0, n)), m, here);
  if (!transformed) submod(0, source.slice(-1, 0, n), Output(source.slice(-1, n, n)), m, here);
  const Domain domain = !transformed                     ? Domain::coefficients
                        : *transformed == Order::natural ? Domain::natural
                                                         : Domain::bit_reversed;
  const bool in_place =
      target.on_gpu == site.is_gpu() &&
      detail::with_word(word.bytes, [&]<class T>(T /*word*/) { return detail::is_row_of<T>(target); });
  const View result = in_place ? target : site.temporary(a.shape, word);
  detail::permute({domain, std::countr_zero(n), transformed ? power : detail::word_inverse(power)}, source,
                  result, site);
  if (!in_place) detail::copy(result, target, here);
}

}  // namespace moduli
