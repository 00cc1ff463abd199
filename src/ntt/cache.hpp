// The plans that calls without one of their own have used lately.
#pragma once

#include <memory>

#include "ntt/plan.hpp"

namespace moduli::detail {

/// What a plan does with no root in its options.
enum class DefaultRoot {
  standard,
  any  ///< For products, where it does not show, and needs no factoring.
};

template <class T>
std::shared_ptr<const NttPlan<T>> cached_plan(std::size_t length, AnyModulus prime, const NttOptions& options,
                                              DefaultRoot choice);

}  // namespace moduli::detail
