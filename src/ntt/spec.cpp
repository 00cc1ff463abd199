#include "ntt/spec.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "moduli/core.hpp"
#include "moduli/number_theory.hpp"
#include "platform/threads.hpp"

namespace moduli::detail {
namespace {

[[noreturn]] void refuse(const std::string& message) { throw std::invalid_argument(message); }

void require_length(std::size_t length, Order order) {
  if (length > max_transform_length) {
    refuse("a transform of length " + to_string(length) + " is too long: use at most 2^30");
  }
  if (length == 0) refuse("a transform has no values: use 1 or more");
  if (order == Order::bit_reversed && !std::has_single_bit(length)) {
    refuse("the length " + to_string(length) + " is not a power of two, as bit-reversed order needs: use " +
           to_string(std::bit_ceil(length)) + ", padding with zeros");
  }
}

/// Advice: the nearest prime below the modulus that has roots of this order, or else the least above it.
std::string offer_prime(u128 largest_residue, std::size_t order, int word_bits) {
  u128 multiple = largest_residue / order;
  while (multiple > 0 && !is_prime(multiple * order + 1)) --multiple;
  while (!is_prime(multiple * order + 1)) ++multiple;
  const u128 prime = multiple * order + 1;
  return "the prime " + to_string(prime) + (bit_length(prime) > word_bits ? " with wider words" : "");
}

void require_roots(std::size_t length, u128 largest_residue, Wrap wrap, int word_bits) {
  const std::size_t ratio = wrap == Wrap::negacyclic ? 2 : 1;
  const std::size_t order = ratio * length;
  const auto offer = [&] { return offer_prime(largest_residue, order, word_bits); };
  if (!is_prime(largest_residue + 1)) {
    refuse("the modulus " + modulus_text(largest_residue) + " is not prime: use " + offer() +
           ", or convolve, which takes any modulus");
  }
  if (largest_residue % order == 0) return;
  const u128 longest = (largest_residue & -largest_residue) / ratio;
  std::string lengths = "a length up to " + to_string(longest) + ", or ";
  if (!std::has_single_bit(length))
    lengths = "a length that divides " + to_string(largest_residue / ratio) + ", or ";
  if (longest == 0) lengths.clear();
  refuse("the prime " + modulus_text(largest_residue) + " has no root of unity of order " + to_string(order) +
         ", which a " + (ratio == 2 ? "negacyclic" : "cyclic") + " transform of length " + to_string(length) +
         " needs: use " + lengths + offer() + "; convolve multiplies modulo any number");
}

template <class T>
bool has_order(const Modulus<T>& p, T root, std::size_t order) {
  if (std::has_single_bit(order)) return order == 1 ? root == 1 : p.pow(root, order / 2) == p.max();
  const auto falls_short = [&](PrimePower q) { return p.pow(root, order / q.prime) == 1; };
  return p.pow(root, order) == 1 && std::ranges::none_of(factor(order), falls_short);
}

/// The least number of order 2n.
template <class T>
T least_negacyclic_root(const Modulus<T>& p, std::size_t n) {
  // Where the roots are dense, counting up meets one after about p / n powers of 32 products or fewer.
  if (p.value() / n * 32 < n) {
    T candidate = 2;
    while (!has_order(p, candidate, 2 * n)) ++candidate;
    return candidate;
  }
  // They are the powers of any one of them that are prime to 2n.
  constexpr std::size_t share = std::size_t{1} << 16;
  const auto root = static_cast<T>(any_root(2 * n, p.value()));
  const Multiplier<T> step = p.multiplier(p.mul(root, root));
  std::vector<T> least((n + share - 1) / share, root);
  parallel_for(least.size(), threads(), [&](std::size_t index, int /*worker*/) {
    T power = p.pow(root, 2 * share * index + 1);
    for (std::size_t j = share * index; j < std::min(share * (index + 1), n);
         ++j, power = p.mul(power, step)) {
      if (power < least[index] && gcd(2 * j + 1, n) == 1) least[index] = power;
    }
  });
  return std::ranges::min(least);
}

template <class T>
T chosen_root(const Modulus<T>& p, std::size_t length, const NttOptions& options) {
  const bool negacyclic = options.wrap == Wrap::negacyclic;
  if (!options.root) {
    if (negacyclic) return least_negacyclic_root(p, length);
    return static_cast<T>(length <= 2 ? any_root(length, p.value()) : root_of_unity(length, p.value()));
  }
  const std::size_t order = negacyclic ? 2 * length : length;
  const T root = options.root->modulo(p);
  if (!has_order(p, root, order)) {
    refuse("the root " + to_string(root) + " does not have order " + to_string(order) + " modulo " +
           to_string(p.value()) + ": use " + to_string(any_root(order, p.value())) +
           ", or leave the root out");
  }
  return root;
}

}  // namespace

u128 any_root(std::size_t order, u128 p) {
  const Modulus<u128> field(p);
  for (unsigned base = 1;; ++base) {
    const u128 root = field.pow(base, (p - 1) / order);
    if (has_order(field, root, order)) return root;
  }
}

template <class T>
NttSpec<T> checked_spec(std::size_t length, AnyModulus prime, const NttOptions& options) {
  require_length(length, options.order);
  const Modulus<T> p = prime.in_words<T>();
  require_roots(length, p.max(), options.wrap, width<T>);
  const T shift = options.shift.modulo(p);
  if (shift == 0) {
    refuse("the shift is a multiple of the prime, so there is no inverse: use another, such as 1");
  }
  if (options.wrap == Wrap::negacyclic && shift != 1) {
    refuse("a negacyclic transform is shifted by its root: leave the shift out, or use a cyclic one");
  }
  const T root = chosen_root(p, length, options);
  if (options.wrap == Wrap::negacyclic) return {length, p.value(), p.mul(root, root), root, options.order};
  return {length, p.value(), root, shift, options.order};
}

template NttSpec<std::uint32_t> checked_spec(std::size_t, AnyModulus, const NttOptions&);
template NttSpec<std::uint64_t> checked_spec(std::size_t, AnyModulus, const NttOptions&);
template NttSpec<u128> checked_spec(std::size_t, AnyModulus, const NttOptions&);

}  // namespace moduli::detail
