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

/// `in_company` is the total length of the plans that take turns with it.
template <class T>
std::shared_ptr<const NttPlan<T>> cached_plan(std::size_t length, AnyModulus prime, const NttOptions& options,
                                              DefaultRoot choice, std::size_t in_company);

}  // namespace moduli::detail
