// Products of polynomials modulo any number.
#include <array>
#include <utility>

#include "arrays/elementwise.hpp"
#include "arrays/formulas.hpp"
#include "convolve/primes.hpp"
#include "moduli/arrays.hpp"
#include "moduli/convolve.hpp"
#include "moduli/core.hpp"
#include "ntt/spans.hpp"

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

/// Of a product modulo the prime, beside one in 32-bit words.
double slowness(u128 prime) {
  const int bits = bit_length(prime);
  return bits <= 32 ? 1 : bits <= 50 ? 1.5 : bits <= 64 ? 2.5 : 30;
}

/// Calls body(a, b, out) on rows that have one stride: the longest such axis, for each place on the others.
template <class Body>
void for_each_stretch(const View& a, const View& b, const View& out, const Body& body) {
  if (out.shape.axes() == 1) return body(Terms::of(a), Terms::of(b), Terms::of(out));
  const std::array firsts{a.at(-1, 0), b.at(-1, 0), out.at(-1, 0)};
  Space space;
  std::array<Access, 3> accesses;
  const std::array all{&accesses[0], &accesses[1], &accesses[2]};
  lay_out(firsts[2].shape, AxisOrder(firsts[2].shape, nullptr),
          std::array{&firsts[0], &firsts[1], &firsts[2]}, space, all);
  const auto axis = static_cast<int>(std::max_element(space.sizes, space.sizes + space.axes) - space.sizes);
  const size_t rows = take_axis(axis, space, all);
  for (size_t place = 0; place < space.count; ++place) {
    const auto terms = [&](const View& view, const Access& access) {
      return Terms{view.data + access.offset(space, place),
                   view.element,
                   rows,
                   view.shape[-1].size,
                   access.strides[axis],
                   view.shape[-1].stride};
    };
    body(terms(a, accesses[0]), terms(b, accesses[1]), terms(out, accesses[2]));
  }
}

class ModularProduct {
 public:
  ModularProduct(const Shape& a, const Shape& b, const Shape& out, AnyModulus m, std::optional<Wrap> wrap,
                 bool on_gpu)
      : m_(m), prime_(m.max() + 1), rows_(out.size() / out[-1].size) {
    const Problem problem{a[-1].size, b[-1].size, wrap, rows_, on_gpu};
    const int twos = m.max() == 0 ? 0 : std::min(bit_length(m.max() & -m.max()) - 1, 31);
    std::optional<Layout> own = layout_of(problem, size_t{1} << twos, m.max() >> twos);
    if (own && !is_remembered_prime(prime_)) own.reset();
    if (own) layout_ = *own;
    if (own && !own->cut.pieces.are_cosets) return;
    const Layout general = *layout_of(problem);
    const PrimeSet& set =
        PrimeSet::holding(std::min(a[-1].size, b[-1].size), m.max(), m.max(), wrap == Wrap::negacyclic);
    if (own && own->cost * slowness(prime_) <=
                   general.cost * slowness(set.primes().back()) * static_cast<double>(set.primes().size()))
      return;
    layout_ = general;
    set_ = &set;
    if (m.max() >> 64 != 0) copied_bytes_ = (a.size() + b.size()) * sizeof(u128);
  }

  /// For a GPU.
  [[nodiscard]] size_t scratch_bytes() const {
    return copied_bytes_ + with_product([&](const auto& product) { return product.scratch_bytes(rows_); });
  }

  /// The arrays are at the site, and the output may overlap the operands.
  void run(View a, View b, const View& out, std::byte* scratch, Site& site) const {
    const bool is_square = same_array(a, b);
    if (copied_bytes_ > 0) {
      // The primes hold the terms of reduced operands only, and a word cannot hold those.
      std::byte* room = site.is_gpu() ? std::exchange(scratch, scratch + copied_bytes_)
                                      : site.temporary({copied_bytes_}, Element::of<std::uint8_t>()).data;
      const auto reduced = [&](const View& operand) {
        const Output residues({room, Element::of<u128>(), site.is_gpu(), operand.shape.packed(sizeof(u128))});
        mod(operand, residues, m_, site.placement());
        room += residues.shape.size() * sizeof(u128);
        return View(residues);
      };
      a = reduced(a);
      b = is_square ? a : reduced(b);
    }
    with_product([&]<class T>(const Product<T>& product) {
      if (out.shape.axes() > 2 || product.writes_early(rows_, site.is_gpu())) {
        if (overlap(a, out)) a = site.copy_of(a);
        if (overlap(b, out)) b = is_square ? a : site.copy_of(b);
      }
      const auto multiply_into = [&](const typename Product<T>::Sink& sink) {
        for_each_stretch(a, b, out, [&](const Terms& x, const Terms& y, const Terms& z) {
          product.run(x, y, z, scratch, site, sink);
        });
      };
      if constexpr (sizeof(T) == 8) {
        if (set_ != nullptr) {
          const PrimeSet::Reducer reducer(*set_, m_, site);
          return multiply_into(std::cref(reducer));
        }
      }
      multiply_into([&](const Residues<T>& residues, const Terms& part) {
        store(residues.terms(part.rows, part.count), part, site);
      });
    });
  }

 private:
  template <class Use>
  std::invoke_result_t<Use, Product<u128>> with_product(const Use& use) const {
    const auto largest =
        m_.max() >> 64 == 0 ? std::optional(static_cast<std::uint64_t>(m_.max())) : std::nullopt;
    return with_word(set_ != nullptr ? 8 : Element::holding(m_.max()).bytes, [&]<class T>(T /*word*/) {
      return use(Product<T>{layout_, set_ != nullptr ? set_->primes() : std::span(&prime_, 1), largest});
    });
  }

  AnyModulus m_;
  u128 prime_;
  size_t rows_;
  Layout layout_{};
  const PrimeSet* set_ = nullptr;  // Null if the modulus has the transforms itself.
  size_t copied_bytes_ = 0;
};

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
  const View first = site.input(a);
  const View second = detail::same_array(a, b) ? first : site.input(b);
  const detail::ModularProduct product(a.shape, b.shape, target.shape, modulus, options.wrap, site.is_gpu());
  std::optional<detail::Scratch> scratch;
  if (site.is_gpu()) {
    detail::require_workspace(options.workspace, product.scratch_bytes(), site.device(), {a, b, out});
    scratch.emplace(options.workspace, product.scratch_bytes(), site.device(), stream);
  }
  product.run(first, second, site.output(target), scratch ? scratch->as<std::byte>().data() : nullptr, site);
  site.finish();
}

std::size_t convolve_workspace_bytes(const Shape& a, const Shape& b, AnyModulus modulus,
                                     const ConvolveOptions& options) {
  const Shape out = convolve_shape(a, b, options);
  if (out.size() == 0 || a.size() == 0 || b.size() == 0) return 0;
  return detail::ModularProduct(a, b, out, modulus, options.wrap, true).scratch_bytes();
}

}  // namespace moduli
