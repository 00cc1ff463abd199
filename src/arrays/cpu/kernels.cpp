// Each operation on a block of words.
#include "arrays/cpu/lanes.hpp"

namespace moduli::MODULI_ISA {

namespace {

using detail::any;
using detail::canonical;
using detail::choose;
using detail::no_failure;
using detail::Op;
using detail::cpu::Block;
using detail::cpu::Kernel;
using detail::cpu::max_block;

/// Calls body(moduli, i, whether there is just one) for each group of lanes.
template <class L, class Body>
MODULI_INLINE void for_each_group(const Block& block, const Body& body) {
  const Column<L> moduli(block.moduli);
  const std::size_t count = block.count;
  if (block.one_modulus) {
    const auto m = L::moduli(moduli.first());
    for (std::size_t i = 0; i < count; i += L::lanes) body(m, i, std::true_type());
  } else {
    for (std::size_t i = 0; i < count; i += L::lanes) body(L::moduli(moduli[i]), i, std::false_type());
  }
}

template <Op op, class L>
std::size_t light(const Block& block) {
  constexpr int operands = detail::operands_of(op);
  const Column<L> a(block.operands[0]);
  const Column<L> b(block.operands[operands > 1 ? 1 : 0]);
  const Column<L> c(block.operands[operands > 2 ? 2 : 0]);
  const Column<L> out(block.out);
  std::size_t failure = no_failure;
  auto limit = Column<L>(block.moduli).first() - 1;
  for (const auto positive : {a.positive, b.positive, c.positive})
    limit = positive < limit ? positive : limit;
  for_each_group<L>(block, [&](const auto& m, std::size_t i, auto one_modulus) MODULI_INLINED {
    auto x = a[i];
    auto y = operands > 1 ? b[i] : x;
    auto z = operands > 2 ? c[i] : x;
    if (!one_modulus || __builtin_expect(operands == 1   ? L::any_above(limit, x)
                                         : operands == 2 ? L::any_above(limit, x, y)
                                                         : L::any_above(limit, x, y, z),
                                         0)) {
      x = canonical(m, x, a.positive);
      if constexpr (operands > 1) y = canonical(m, y, b.positive);
      if constexpr (operands > 2) z = canonical(m, z, c.positive);
    }
    if constexpr (op == Op::agree) {
      if (x != y && failure == no_failure) failure = i;
    } else {
      out.set(i, detail::combine<op>(m, x, y, z));
    }
  });
  return failure;
}

/// For work that needs one modulus for the whole block, when each element has its own.
template <class L>
std::size_t one_by_one(const Block& block) {
  constexpr std::size_t bytes = sizeof(typename L::Stored);
  const Kernel kernel = scalar::array_kernel(block.job->op, bytes, 0);
  for (std::size_t i = 0; i < block.count; ++i) {
    Block one = block;
    one.count = 1;
    one.one_modulus = true;
    for (detail::cpu::Words* words : {&one.operands[0], &one.operands[1], &one.moduli, &one.out}) {
      if (words->data != nullptr)
        words->data = static_cast<std::byte*>(words->data) + (i & words->mask) * bytes;
    }
    if (kernel.run(one) != no_failure) return i;
  }
  return no_failure;
}

/// Returns the first value with no inverse. With `only_checks` it saves the way back.
template <class L>
std::size_t invert_values(typename L::Lane modulus, typename L::Words* values, std::size_t count,
                          bool only_checks) {
  using Lane = typename L::Lane;
  typename L::Words room[max_block / L::lanes];
  Lane lanes[L::lanes];
  bool invertible = false;
  detail::invert_all(L::moduli(modulus), values, room, static_cast<int>(count / L::lanes),
                     [&](auto& product) {
                       L::store(lanes, product);
                       invertible = detail::cpu::invert_words(modulus, lanes, L::lanes);
                       product = L::load(lanes);
                       return invertible && !only_checks;
                     });
  for (std::size_t i = 0; i < count && !invertible; ++i) {
    L::store(lanes, values[i / L::lanes]);
    if (!detail::cpu::invert_words(modulus, &lanes[i % L::lanes], 1)) return i;
  }
  return no_failure;
}

template <class L>
std::size_t invert(const Block& block) {
  if (!block.one_modulus) return one_by_one<L>(block);
  const Column<L> a(block.operands[0]);
  const auto modulus = Column<L>(block.moduli).first();
  const auto m = L::moduli(modulus);
  typename L::Words values[max_block / L::lanes];
  for (std::size_t i = 0; i < block.count; i += L::lanes)
    values[i / L::lanes] = canonical(m, a[i], a.positive);
  const std::size_t failure = invert_values<L>(modulus, values, block.count, block.out.data == nullptr);
  if (failure != no_failure || block.out.data == nullptr) return failure;
  const Column<L> out(block.out);
  for (std::size_t i = 0; i < block.count; i += L::lanes) out.set(i, values[i / L::lanes]);
  return no_failure;
}

template <class L>
std::size_t power(const Block& block) {
  using Words = typename L::Words;
  const detail::MapJob& job = *block.job;
  const Column<L> a(block.operands[0]);
  const Column<L> e(block.operands[1]);
  const auto is_negative = [&](std::size_t i) MODULI_INLINED { return Words(e.positive) < e[i]; };
  bool inverts = false;
  for (std::size_t i = 0; i < block.count; i += L::lanes) inverts |= any(is_negative(i));
  if (inverts && !block.one_modulus) return one_by_one<L>(block);

  Words inverses[max_block / L::lanes];
  if (inverts) {
    const auto modulus = Column<L>(block.moduli).first();
    const auto m = L::moduli(modulus);
    const Words one = m.residue(Words(1)).value();
    for (std::size_t i = 0; i < block.count; i += L::lanes) {
      inverses[i / L::lanes] = choose(is_negative(i), canonical(m, a[i], a.positive), one);
    }
    const std::size_t failure = invert_values<L>(modulus, inverses, block.count, block.out.data == nullptr);
    if (failure != no_failure) return failure;
  }
  if (block.out.data == nullptr) return no_failure;
  const Column<L> out(block.out);
  for_each_group<L>(block, [&](const auto& m, std::size_t i, bool /*one_modulus*/) MODULI_INLINED {
    Words base = canonical(m, a[i], a.positive);
    if (inverts) base = choose(is_negative(i), inverses[i / L::lanes], base);
    out.set(i, detail::raise(m, base, detail::magnitude_of(e[i], e.positive), job.limbs, job.limb_count));
  });
  return no_failure;
}

template <class L>
std::size_t square_root(const Block& block) {
  if (!block.one_modulus) return one_by_one<L>(block);
  const Column<L> a(block.operands[0]);
  const Column<L> out(block.out);
  const auto prime = Column<L>(block.moduli).first();
  const auto generator = detail::cpu::generator_for(prime);
  if (generator == 0) return 0;
  const auto m = L::moduli(prime);
  for (std::size_t i = 0; i < block.count; i += L::lanes) {
    const auto square = canonical(m, a[i], a.positive);
    const auto root = detail::square_root_modulo(m, square, prime, generator);
    const std::uint32_t wrong = lane_bits(m.mul(root, root) != square);
    if (wrong != 0) return i + detail::trailing_zeros(wrong);
    if (block.out.data != nullptr) out.set(i, root);
  }
  return no_failure;
}

template <class Light, class Chain>
Kernel kernel_of(Op op) {
  constexpr std::size_t granule = Chain::lanes == 1 ? 1 : detail::cpu::max_granule;
  if (op == Op::pow) return {power<Chain>, granule, sizeof(typename Chain::Stored)};
  if (op == Op::invert) return {invert<Chain>, granule, sizeof(typename Chain::Stored)};
  if (op == Op::sqrt) return {square_root<Chain>, granule, sizeof(typename Chain::Stored)};
  return detail::with_constant<Op::reduce, Op::mul_add>(op, [](auto constant) {
    return Kernel{light<constant, Light>, granule, sizeof(typename Light::Stored)};
  });
}

#if !MODULI_HAS_VECTORS
template <class L>
std::size_t find_primes(const Block& block) {
  const Column<L> n(block.operands[0]);
  const Column<L> out(block.out);
  for (std::size_t i = 0; i < block.count; ++i) out.set(i, n[i] <= n.positive && is_prime(n[i]));
  return no_failure;
}

template <class L>
Kernel scalar_kernel(Op op) {
  if (op == Op::is_prime) return {find_primes<L>, 1, sizeof(typename L::Stored)};
  if (op == Op::agree) return {light<Op::agree, L>, 1, sizeof(typename L::Stored)};
  return kernel_of<L, L>(op);
}
#endif

}  // namespace

Kernel array_kernel(Op op, int word_bytes, [[maybe_unused]] u128 bound) {
#if MODULI_HAS_VECTORS
  if (word_bytes > 8 || op == Op::agree) return scalar::array_kernel(op, word_bytes, bound);
  const auto largest = static_cast<std::uint64_t>(bound);
#if defined(__AVX512IFMA__)
  // IFMA helps only narrow products.
  if (op == Op::is_prime || range_of(largest) != Range::narrow)
    return avx512f::array_kernel(op, word_bytes, bound);
  const auto with_its_range = [](const auto& body) {
    return body(std::integral_constant<Range, Range::narrow>());
  };
#else
  if (op == Op::is_prime) return {find_primes, detail::cpu::max_granule, 8};
  const auto with_its_range = [largest](const auto& body) { return with_range(largest, body); };
#endif
  if (word_bytes == 4 && bound < UINT32_MAX) {
    return kernel_of<LightWords<std::uint32_t, Range::narrow>, ChainWords<Range::narrow>>(op);
  }
  return with_its_range(
      [op](auto range) { return kernel_of<LightWords<std::uint64_t, range>, ChainWords<range>>(op); });
#else
  return word_bytes > 8 ? scalar_kernel<OneWord<u128>>(op) : scalar_kernel<OneWord<std::uint64_t>>(op);
#endif
}

}  // namespace moduli::MODULI_ISA
