#include "convolve/transforms.hpp"

#include <algorithm>
#include <list>
#include <mutex>
#include <tuple>

#include "moduli/number_theory.hpp"
#include "ntt/spec.hpp"

namespace moduli::detail {
namespace {

MixedRadix make_radix(int prime_bits) {
  MixedRadix radix{};
  std::ranges::copy(ntt_primes(prime_bits, max_transform_length, max_primes), std::begin(radix.primes));
  for (int i = 0; i < max_primes; ++i) {
    const Modulus q(radix.primes[i]);
    for (int k = 0; k < i; ++k) radix.inverses[i][k] = q.multiplier(q.pow(radix.primes[k], -1));
  }
  return radix;
}

template <class W>
class TransformCache {
 public:
  std::shared_ptr<const NttPlan<W>> get(std::size_t length, W prime, Wrap wrap) {
    const Key key{length, prime, wrap, isa()};
    const std::lock_guard lock(mutex_);
    if (const auto found = std::ranges::find(recent_, key, &Entry::key); found != recent_.end()) {
      recent_.splice(recent_.begin(), recent_, found);
      return found->plan;
    }
    if (const auto found = std::ranges::find(captured_, key, &Entry::key); found != captured_.end())
      return found->plan;
    const u128 root = any_root(wrap == Wrap::negacyclic ? 2 * length : length, prime);
    const auto spec =
        checked_spec<W>(length, prime, {.wrap = wrap, .order = Order::bit_reversed, .root = root});
    recent_.push_front({key, std::make_shared<const NttPlan<W>>(spec, wrap, Device::cpu())});
    total_length_ += length;
    // One convolution's transforms always stay, or repeating it would make them all again.
    while (recent_.size() > max_primes && (recent_.size() > max_plans || total_length_ > max_total_length)) {
      total_length_ -= recent_.back().plan->spec().length;
      if (recent_.back().plan->is_captured()) captured_.push_back(recent_.back());
      recent_.pop_back();
    }
    return recent_.front().plan;
  }

 private:
  static constexpr std::size_t max_plans = 64;
  static constexpr std::size_t max_total_length = std::size_t{1} << 26;

  using Key = std::tuple<std::size_t, W, Wrap, Isa>;
  struct Entry {
    Key key;
    std::shared_ptr<const NttPlan<W>> plan;
  };

  std::mutex mutex_;
  std::list<Entry> recent_;
  std::list<Entry> captured_;
  std::size_t total_length_ = 0;
};

}  // namespace

MixedRadix radix_for(int bits) {
  // Both sizes suit IFMA and doubles; the smaller leaves room for lazier butterflies.
  constexpr int quick_bits = 46;
  constexpr int wide_bits = 50;
  static const MixedRadix quick = make_radix(quick_bits);
  static const MixedRadix wide = make_radix(wide_bits);
  // One bit is the sign, and another covers how far the primes fall short of their power of two.
  const int needed = bits + 2;
  const int count = (needed + wide_bits - 1) / wide_bits;
  MixedRadix radix = count * quick_bits >= needed ? quick : wide;
  radix.count = count;
  return radix;
}

template <class W>
std::shared_ptr<const NttPlan<W>> cached_transform(const Layout& layout, W prime) {
  static TransformCache<W> cache;
  return cache.get(layout.length, prime, layout.transform_wrap());
}

template std::shared_ptr<const NttPlan<std::uint32_t>> cached_transform(const Layout&, std::uint32_t);
template std::shared_ptr<const NttPlan<std::uint64_t>> cached_transform(const Layout&, std::uint64_t);
template std::shared_ptr<const NttPlan<u128>> cached_transform(const Layout&, u128);

}  // namespace moduli::detail
