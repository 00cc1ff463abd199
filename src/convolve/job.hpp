// A convolution that has been checked and planned, and the order of its steps on any back end.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "convolve/steps.hpp"
#include "ntt/plan.hpp"

namespace moduli::detail {

struct Layout {
  std::size_t size_a;
  std::size_t size_b;
  std::size_t size;    ///< Of the result.
  std::size_t length;  ///< Of the transforms.
  std::size_t folded;  ///< Terms past the result's end that wrap onto its start.
  Wrap wrap;           ///< Of the folded terms if there are any, and else of the transforms.

  [[nodiscard]] Wrap transform_wrap() const { return length == size ? wrap : Wrap::cyclic; }
};

/// Operands of type In go through one transform on words W for each prime.
template <class In, class W, class Store>
struct Job {
  using TransformWord = W;
  Layout layout;
  std::vector<std::shared_ptr<const NttPlan<W>>> transforms;
  const In* a;
  const In* b;
  Modulus<WordFor<In>> modulus;
  Store store;

  [[nodiscard]] bool is_square() const { return a == b && layout.size_a == layout.size_b; }
  /// A row for each prime's product, and one for the second factor.
  [[nodiscard]] std::size_t scratch_words() const {
    return (transforms.size() + (is_square() ? 0 : 1)) * layout.length;
  }
};

template <class T, class W>
using DirectJob = Job<T, W, StoreDirect<T, W>>;
template <class T>
using ResidueJob = Job<T, std::uint64_t, StoreResidue<T>>;
template <class In>
using ExactJob = Job<In, std::uint64_t, StoreExact>;

using AnyJob =
    std::variant<DirectJob<std::uint32_t, std::uint32_t>, DirectJob<std::uint64_t, std::uint32_t>,
                 DirectJob<std::uint64_t, std::uint64_t>, DirectJob<u128, std::uint32_t>,
                 DirectJob<u128, std::uint64_t>, DirectJob<u128, u128>, ResidueJob<std::uint32_t>,
                 ResidueJob<std::uint64_t>, ResidueJob<u128>, ExactJob<std::int64_t>, ExactJob<i128>>;

void convolve_on_cpu(const AnyJob& job);
/// The workspace is empty, or large enough.
void convolve_on_gpu(const AnyJob& job, Device device, Workspace workspace, Stream stream);

template <class W, class Store>
struct StoreStep {
  ProductRows<W> product;
  Store store;

  MODULI_INLINE void operator()(std::size_t j) const { store(product, j); }
};

/// The back end supplies for_each(count, step), square(transform, row) and multiply(transform, row, spent).
/// Nothing is written to the output until the operands have been read, so the two may overlap.
template <class Backend, class In, class W, class Store>
void run_job(const Backend& backend, const Job<In, W, Store>& job, W* scratch) {
  const Layout& layout = job.layout;
  W* row = scratch;
  for (const auto& transform : job.transforms) {
    const Modulus<W> prime(transform->spec().prime);
    W* const next_row = row + layout.length;
    backend.for_each(layout.length, Load<In, W>{job.a, layout.size_a, job.modulus, prime, row});
    if (job.is_square()) {
      backend.square(*transform, row);
    } else {
      backend.for_each(layout.length, Load<In, W>{job.b, layout.size_b, job.modulus, prime, next_row});
      backend.multiply(*transform, row, next_row);
    }
    row = next_row;
  }
  const ProductRows<W> product{scratch, layout.length, layout.size, layout.folded,
                               layout.wrap == Wrap::negacyclic};
  backend.for_each(layout.size, StoreStep<W, Store>{product, job.store});
}

}  // namespace moduli::detail
