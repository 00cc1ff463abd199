// Products of polynomials modulo any number.
#include "convolve/primes.hpp"
#include "moduli/arrays.hpp"
#include "moduli/convolve.hpp"
#include "moduli/core.hpp"
#include "moduli/runtime.hpp"
#include "ntt/spans.hpp"
#include "platform/memory.hpp"
#include "platform/threads.hpp"

namespace moduli {
namespace detail {
namespace {

using std::size_t;

/// The test takes as long as a short product, and a program keeps to a few moduli.
bool is_remembered_prime(u128 m) {
  thread_local u128 last_prime = 2;
  if (m != last_prime && !moduli::is_prime(m)) return false;
  last_prime = m;
  return true;
}

class ModularProduct {
 public:
  ModularProduct(const View& a, const View& b, AnyModulus m, std::optional<Wrap> wrap)
      : factors_(a, b, wrap),
        m_(m),
        radix_(m.max() % factors_.layout.order() == 0 && is_remembered_prime(m.max() + 1)
                   ? nullptr
                   : &primes_for(factors_.layout, m.max(), m.max(), wrap == Wrap::negacyclic)),
        residue_(Element::holding(m.max())) {}

  [[nodiscard]] size_t scratch_bytes() const {
    if (radix_ == nullptr) return factors_.words(1) * residue_.bytes;
    const size_t copies = factors_.a.shape.size() + (factors_.is_square ? 0 : factors_.b.shape.size());
    return product_bytes() + copies * residue_.bytes;
  }

  /// Nothing is written to the output until the operands have been read, so the two may overlap.
  void run(const Output& out, std::byte* scratch, const Site& site) {
    const auto carve = [&](const Shape& sizes, Element type) {
      return Output({scratch, type, site.is_gpu(), sizes.packed(type.bytes)});
    };
    if (radix_ == nullptr) {
      const u128 prime = m_.max() + 1;
      const View products =
          multiply_modulo({&prime, 1}, factors_, carve({factors_.words(1)}, residue_), site);
      return mod(products.at(0, 0), out, m_, site.placement());
    }
    const View room = carve({factors_.words(radix_->moduli().size())}, Element::of<std::uint64_t>());
    // The primes hold the terms of reduced operands only.
    scratch += product_bytes();
    const auto reduced = [&](const View& operand) {
      Output residues = carve(operand.shape, residue_);
      scratch += operand.shape.size() * residue_.bytes;
      mod(operand, residues, m_, site.placement());
      return residues;
    };
    factors_.a = reduced(factors_.a);
    factors_.b = factors_.is_square ? factors_.a : View(reduced(factors_.b));
    const View products = multiply_modulo(radix_->moduli(), factors_, room, site);
    const Modulus<u128> m = m_.in_words<u128>();
    for_each_part(products, [&](size_t first, size_t count) {
      const View digits = products.slice(-1, first, count);
      radix_->to_digits(digits, site.placement());
      radix_->evaluate(digits, Output(out.slice(-1, first, count)), m, site.placement());
    });
  }

 private:
  [[nodiscard]] size_t product_bytes() const {
    return (factors_.words(radix_->moduli().size()) + 1) / 2 * 16;
  }

  Factors factors_;
  AnyModulus m_;
  const MixedRadix* radix_;  // Null if the modulus has the transforms itself.
  Element residue_;
};

void multiply_at(Site& site, const View& a, const View& b, const View& out, AnyModulus m,
                 const ConvolveOptions& options) {
  ModularProduct product(a, b, m, options.wrap);
  const size_t bytes = product.scratch_bytes();
  std::byte* scratch = options.workspace.data();
  if (site.is_gpu() && !options.workspace.empty()) {
    require_workspace(options.workspace, bytes, site.device(), {a, b, out});
  } else {
    if (!site.is_gpu()) require_host_memory(bytes, "the convolution");
    scratch = site.temporary({bytes}, Element::of<std::uint8_t>()).data;
  }
  product.run(Output(out), scratch, site);
}

/// A group of rows at a time stays in the cache through all its steps.
void multiply_in_groups(const View& a, const View& b, const View& out, AnyModulus m,
                        const ConvolveOptions& options) {
  constexpr size_t group_terms = 16384;
  const int axis = -out.shape.axes();
  const size_t count = out.shape[axis].size;
  const size_t group = std::max<size_t>(group_terms / (out.shape.size() / count), 1);
  parallel_for((count + group - 1) / group, count >= size_t{2} * threads() ? threads() : 1,
               [&](size_t task, int /*worker*/) {
                 const auto own = [&](const View& all) {
                   return all.shape[axis].size == 1
                              ? all
                              : all.slice(axis, task * group, std::min(group, count - task * group));
                 };
                 Site site(Device::cpu(), nullptr);
                 multiply_at(site, own(a), own(b), own(out), m, options);
               });
}

}  // namespace
}  // namespace detail

Shape convolve_shape(const Shape& a, const Shape& b, const ConvolveOptions& options) {
  if (a.axes() == 0 || b.axes() == 0)
    throw std::invalid_argument("convolve takes arrays: use mulmod for a product with a number");
  Shape first = a;
  Shape second = b;
  first.at(-1).size = second.at(-1).size = convolve_size(a[-1].size, b[-1].size, options);
  return broadcast(first, second);
}

void convolve(const View& a, const View& b, const Output& out, AnyModulus modulus,
              const ConvolveOptions& options, Stream stream) {
  const View target = detail::conformed(out, convolve_shape(a.shape, b.shape, options));
  detail::require_output(target, modulus.max());
  detail::Site site(detail::placement_of(options.device, stream), {&a, &b, &out});
  if (a.shape.size() == 0 || b.shape.size() == 0) return mod(0, Output(target), modulus, stream);
  if (!site.is_gpu() && target.shape.axes() > 1 && !detail::overlap(a, target) &&
      !detail::overlap(b, target)) {
    return detail::multiply_in_groups(a, b, target, modulus, options);
  }
  const View first = site.input(a);
  detail::multiply_at(site, first, detail::same_array(a, b) ? first : site.input(b), site.output(target),
                      modulus, options);
  site.finish();
}

std::size_t convolve_workspace_bytes(const Shape& a, const Shape& b, AnyModulus modulus,
                                     const ConvolveOptions& options) {
  if (convolve_shape(a, b, options).size() == 0 || a.size() == 0 || b.size() == 0) return 0;
  const std::uint8_t distinct[2] = {};  // A square would need less.
  const auto on_gpu = [&](int i, const Shape& sizes) {
    return View(&distinct[i], Element::of<std::uint8_t>(), true, sizes);
  };
  return detail::ModularProduct(on_gpu(0, a), on_gpu(1, b), modulus, options.wrap).scratch_bytes();
}

}  // namespace moduli
