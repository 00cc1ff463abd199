#include "convolve/primes.hpp"

#include <cstring>

#include "arrays/formulas.hpp"
#include "moduli/arrays.hpp"
#include "moduli/number_theory.hpp"
#include "ntt/cache.hpp"
#include "platform/streams.hpp"
#include "platform/threads.hpp"

namespace moduli::detail {
namespace {

using std::size_t;

Shape rows_of(Shape shape) {
  shape.erase(-1);
  return shape;
}

/// The start of a flat array, as rows of so many values, `pitch` apart.
View as_rows(const View& flat, size_t rows, size_t count, size_t pitch) {
  View result = flat;
  result.shape.at(0).size = count;
  result.shape.insert(1, {rows, static_cast<std::ptrdiff_t>(pitch) * flat.shape[0].stride});
  return result;
}

View after(const View& row, size_t first) { return rest_of(row, -1, first); }

template <class W>
class PrimeProduct {
 public:
  PrimeProduct(W prime, const Factors& factors, const Site& site)
      : prime_(prime), factors_(factors), layout_(factors.layout), site_(site), here_(site.placement()) {}

  /// `result` has a row of the layout for each of the batch, and `room` is flat.
  void run(const View& result, const View& room) const {
    if (layout_.chunks > 0) {
      in_chunks(result, room);
    } else {
      Shape sizes = factors_.b.shape.size() == factors_.b.shape[-1].size ? Shape{} : factors_.batch;
      sizes.append({layout_.row_words(), 0});
      const View other =
          factors_.is_square ? result : View(room.data, room.element, room.on_gpu, sizes.packed(sizeof(W)));
      load(factors_.a, result);
      if (!factors_.is_square) load(factors_.b, other);
      layout_.tail > 0 ? with_tail(result, other) : multiply(result, other, layout_.wrap);
    }
    if (layout_.terms == layout_.size) return;
    const View wrapped = result.slice(-1, layout_.size, layout_.terms - layout_.size);
    const Output start(result.slice(-1, 0, wrapped.shape[-1].size));
    (layout_.negates_wrapped ? submod : addmod)(start, wrapped, start, prime_, here_);
  }

 private:
  /// Pads with zeros.
  void load(const View& from, const View& row) const {
    const size_t count = from.shape[-1].size;
    mod(from, Output(row.slice(-1, 0, count)), prime_, here_);
    const size_t rest = row.shape[-1].size - count;
    if (rest == 0) return;
    if (row.shape.axes() > 1 || site_.is_gpu() || rest > 1 << 16)
      return mod(0, Output(after(row, count)), prime_, here_);
    std::memset(row.data + count * sizeof(W), 0, rest * sizeof(W));
  }

  /// Of packed rows. `other` is lost.
  void multiply(const View& rows, const View& other, Wrap wrap) const {
    const size_t length = rows.shape[-1].size;
    const auto plan = cached_plan<W>(length, prime_.view.number, {.wrap = wrap, .order = Order::bit_reversed},
                                     DefaultRoot::any);
    W* const values = reinterpret_cast<W*>(rows.data);
    W* const others = reinterpret_cast<W*>(other.data);
    const size_t count = rows.shape.size() / length;
    const size_t other_count = other.shape.size() / length;
    detail::run({.work = values == others ? NttWork::square : NttWork::multiply, .values = values, .rows = count, .factors = values == others ? nullptr : others, .factor_gap = other_count == 1 ? -std::ptrdiff_t(length) : 0, .factors_are_spent = true}, *plan, site_.device(), site_.stream());
  }

  /// With n the length and t the tail, x^n + 1 is 2 modulo x^t - 1. So the product c is c1 + (x^n + 1) h,
  /// where c1 is its remainder by the first, and h is half of c - c1 modulo the second.
  void with_tail(const View& row, const View& other) const {
    const size_t n = layout_.length;
    const size_t t = layout_.tail;
    const auto fold = [&](const View& all, size_t end, auto* combine) {
      const Output tail(after(all, n));
      for (size_t first = 0; first < std::min(end, n); first += t)
        combine(tail, all.slice(0, first, t), tail, prime_, here_);
    };
    const auto split = [&](const View& all, size_t size) {
      const Output start(all.slice(0, 0, t));
      if (size > n) {
        submod(start, after(all, n), start, prime_, here_);
        addmod(after(all, n), after(all, n), Output(after(all, n)), prime_, here_);
      }
      fold(all, size, addmod);
    };
    split(row, layout_.longer);
    if (!factors_.is_square) split(other, layout_.shorter);
    multiply(row.slice(0, 0, n), other.slice(0, 0, n), Wrap::negacyclic);
    multiply(after(row, n), after(other, n), Wrap::cyclic);
    fold(row, n, submod);
    mulmod(after(row, n), prime_.view.number / 2 + 1, Output(after(row, n)), prime_, here_);
    addmod(row.slice(0, 0, t), after(row, n), Output(row.slice(0, 0, t)), prime_, here_);
  }

  void in_chunks(const View& result, const View& room) const {
    const size_t length = layout_.length;
    const size_t step = layout_.step();
    const View rows = as_rows(after(room, length), layout_.chunks, length, length);
    const size_t full = layout_.longer / step;
    load(as_rows(factors_.a, full, step, step), rows.slice(0, 0, full));
    for (size_t row = full; row < layout_.chunks; ++row)
      load(after(factors_.a, std::min(row * step, layout_.longer)), rows.at(0, row));
    const View other = room.slice(0, 0, length);
    load(factors_.b, other);
    multiply(rows, other, Wrap::cyclic);
    copy(rows.slice(1, 0, step), as_rows(result, layout_.chunks, step, step), here_);
    const Output later(as_rows(after(result, step), layout_.chunks - 1, length - step, step));
    addmod(later, after(rows.slice(0, 0, layout_.chunks - 1), step), later, prime_, here_);
  }

  Moduli prime_;
  const Factors& factors_;
  const Layout& layout_;
  const Site& site_;
  Placement here_;
};

}  // namespace

Factors::Factors(const View& first, const View& second, std::optional<Wrap> wrap)
    : a(first), b(second), batch(broadcast(rows_of(a.shape), rows_of(b.shape))) {
  const bool batched = batch.axes() > 0;
  if (batched ? a.shape.size() == a.shape[-1].size : a.shape[0].size < b.shape[0].size) std::swap(a, b);
  is_square = same_array(a, b);
  // A GPU has only its launches to wait for, until the transforms are long.
  constexpr size_t fewest_gpu_terms = 1 << 20;
  layout = layout_of(a.shape[-1].size, b.shape[-1].size, wrap,
                     batched || (a.on_gpu && a.shape[0].size < fewest_gpu_terms));
}

size_t Factors::words(size_t primes) const {
  const size_t results = batch.size() * layout.row_words();
  return primes * results + (layout.chunks > 0 ? (layout.chunks + 1) * layout.length
                             : is_square       ? 0
                                               : results);
}

const MixedRadix& primes_for(const Layout& layout, u128 largest_a, u128 largest_b, bool is_signed) {
  // Both sizes suit IFMA and doubles; the smaller leaves room for lazier butterflies.
  constexpr int quick_bits = 47;
  constexpr int wide_bits = 50;
  static const std::vector<MixedRadix> all = [] {
    std::vector<MixedRadix> sets;
    for (const int bits : {quick_bits, wide_bits}) {
      // Smallest first, so that a digit is reduced modulo the later primes.
      const std::vector<u128> primes = ntt_primes(bits, max_transform_length, most_primes);
      for (size_t i = 0; i < 2 * most_primes; ++i)
        sets.emplace_back(std::vector(primes.rend() - static_cast<int>(i / 2 + 1), primes.rend()),
                          i % 2 == 1);
    }
    return sets;
  }();
  // One more bit covers how far the primes fall short of their power of two.
  const int bits = bit_length(largest_a | 1) + bit_length(largest_b | 1) +
                   static_cast<int>(std::bit_width(layout.shorter - 1)) + (is_signed ? 2 : 1);
  const int count = (bits + wide_bits - 1) / wide_bits;
  return all[(count * quick_bits >= bits ? 0 : 2 * most_primes) + size_t{2} * (count - 1) +
             (is_signed ? 1 : 0)];
}

View multiply_modulo(std::span<const u128> primes, const Factors& factors, const View& scratch,
                     const Site& site) {
  Shape sizes = factors.batch;
  sizes.insert(sizes.axes(), {primes.size(), 0});
  sizes.append({factors.layout.row_words(), 0});
  const View results(scratch.data, scratch.element, scratch.on_gpu, sizes.packed(scratch.element.bytes));
  const View room = after(scratch, sizes.size());
  for (size_t i = 0; i < primes.size(); ++i) {
    with_word(scratch.element.bytes, [&]<class W>(W /*word*/) {
      PrimeProduct<W>(static_cast<W>(primes[i]), factors, site).run(results.at(0, i), room);
    });
  }
  return results.slice(-1, 0, factors.layout.size);
}

void for_each_part(const View& rows, const std::function<void(size_t, size_t)>& use) {
  const size_t size = rows.shape[-1].size;
  if (rows.on_gpu || rows.shape.axes() > 2) return use(0, size);
  const size_t parts = (size + part_size - 1) / part_size;
  // A part takes several microseconds.
  parallel_for(parts, static_cast<int>(std::clamp<size_t>(parts / 4, 1, threads())),
               [&](size_t part, int /*worker*/) {
                 use(part * part_size, std::min(part_size, size - part * part_size));
               });
}

}  // namespace moduli::detail
