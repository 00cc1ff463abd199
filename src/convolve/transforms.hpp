// The primes that convolve works modulo, and its recent transforms.
#pragma once

#include "convolve/job.hpp"
#include "ntt/cache.hpp"

namespace moduli::detail {

/// The fewest primes that tell apart all integers of magnitude below 2^bits. Each has every transform length.
MixedRadix radix_for(int bits);

/// A transform to bit-reversed order, from a small cache. The prime has the roots for it.
template <class W>
std::shared_ptr<const NttPlan<W>> cached_transform(const Layout& layout, W prime) {
  return cached_plan<W>(layout.length, prime, {.wrap = layout.transform_wrap(), .order = Order::bit_reversed},
                        DefaultRoot::any);
}

}  // namespace moduli::detail
