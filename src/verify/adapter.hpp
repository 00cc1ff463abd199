// Finds the scalar functions that a namespace defines, and runs them on a batch. NVRTC reads this file too.
#pragma once

#include "verify/batch.hpp"

// Gives each name an overload that takes anything and returns Missing. Only an exact match beats it, so a
// float function never stands in for a double one.
#define MODULI_ADAPT(space, name, form)                                                                \
  template <class... Any>                                                                              \
  MODULI_FN ::moduli::verify::Missing name(Any...) {                                                   \
    return {};                                                                                         \
  }                                                                                                    \
  template <class... Any>                                                                              \
  MODULI_FN auto call_by_name(ModuliAdapter, ::moduli::verify::Name<::moduli::verify::Function::name>, \
                              Any... arguments) {                                                      \
    return name(arguments...);                                                                         \
  }

/// At the end of a namespace, defines the type by which `evaluate` and `defined_by` reach it.
#define MODULI_DEFINE_ADAPTER \
  struct ModuliAdapter {};    \
  MODULI_FUNCTIONS(MODULI_ADAPT)

namespace moduli::verify {

struct Missing {};

template <Function>
struct Name {};

template <class A, class B>
inline constexpr bool same_type = false;
template <class A>
inline constexpr bool same_type<A, A> = true;

/// body(operand(0), operand(1), ...)
template <class S, class Operand, class Body>
MODULI_INLINE auto with_operands(const Operand& operand, const Body& body) {
  if constexpr (S::arity == 4) {
    return body(operand(0), operand(1), operand(2), operand(3));
  } else if constexpr (S::arity == 2) {
    return body(operand(0), operand(1));
  } else {
    return body(operand(0));
  }
}

template <class Adapter, class S>
MODULI_INLINE auto call(const Batch& batch, unsigned long i, typename S::Second* second) {
  const auto x = [&](int k) { return batch.column<typename S::Operand>(operand_column + k)[i]; };
  return with_operands<S>(x, [&](auto... operands) {
    if constexpr (S::has_second) {
      return call_by_name(Adapter{}, Name<S::function>{}, operands..., second);
    } else {
      return call_by_name(Adapter{}, Name<S::function>{}, operands...);
    }
  });
}

template <class Adapter, class S>
using Returned = decltype(call<Adapter, S>(Batch{}, 0, nullptr));

/// The Overload::bit of each function that is there.
template <class Adapter>
MODULI_FN unsigned long long defined_by() {
  unsigned long long set = 0;
  for (int index = 0; index < 2 * function_count; ++index) {
    const Overload overload{static_cast<Function>(index / 2), index % 2 == 1};
    if (with_signature(overload, []<class S>(S) { return !same_type<Returned<Adapter, S>, Missing>; })) {
      set |= overload.bit();
    }
  }
  return set;
}

/// Puts the results in the column `output` and the next. In a kernel, the threads share the cases.
template <class Adapter>
MODULI_FN void evaluate(const Batch batch, Column output) {
  with_signature(batch.overload, [=]<class S>(S) {
    using Given = Returned<Adapter, S>;
    if constexpr (!same_type<Given, Missing>) {
      static_assert(same_type<Given, typename S::Result> ||
                        (S::form == Form::to_integer && same_type<Given, long long>),
                    "a function must return its operands' type; lrint and its kin, long or long long");
      for (unsigned long i = first_share(); i < batch.count; i += share_stride()) {
        auto second = static_cast<typename S::Second>(5.5);  // Seldom right, should it be left unwritten.
        batch.column<typename S::Result>(output)[i] = call<Adapter, S>(batch, i, &second);
        if constexpr (S::has_second) batch.column<typename S::Second>(output + 1)[i] = second;
      }
    }
  });
}

}  // namespace moduli::verify
