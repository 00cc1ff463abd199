// Gaussian elimination modulo a prime, a panel of columns at a time, so that nearly all the work is products.
#include "matrices/panel.hpp"
#include "matrices/product.hpp"
#include "moduli/arrays.hpp"
#include "moduli/core.hpp"
#include "moduli/matrices.hpp"
#include "moduli/number_theory.hpp"
#include "moduli/runtime.hpp"
#include "platform/threads.hpp"

namespace moduli {
namespace detail {
namespace {

using std::size_t;

class Elimination {
 public:
  /// Works on a copy of a, with room for so many more columns.
  Elimination(const View& a, size_t extra, const Modulus<u128>& prime, const Site& where)
      : site_(where.device(), where.stream()),
        prime_(prime),
        columns_(a.shape[1].size),
        width_(panel_width(std::min(a.shape[0].size, columns_))),
        work_(site_.temporary({a.shape[0].size, columns_ + extra}, Element::holding(prime.max()))),
        upper_(site_.temporary({width_, columns_ + extra}, work_.element)) {
    mod(a, Output(work_.slice(1, 0, columns_)), prime_, site_.placement());
  }

  [[nodiscard]] Output extra() const { return Output(rest_of(work_, 1, columns_)); }

  /// Returns the rank. If only a full one matters, it stops at the first column with no pivot.
  size_t eliminate(bool needs_full_rank) {
    size_t rank = 0;
    for (size_t column = 0; column < columns_ && rank < work_.shape[0].size; column += width_) {
      poll();
      const size_t width = std::min(width_, columns_ - column);
      rank += clear_panel(rest_of(rest_of(work_, 0, rank), 1, column), width);
      if (needs_full_rank && rank != column + width) break;
    }
    return rank;
  }

  [[nodiscard]] u128 determinant() { return eliminate(true) == columns_ ? determinant_ : 0; }

  /// Turns the extra columns into the solution, if there is just one.
  bool solve() {
    if (eliminate(true) != columns_) return false;
    for (size_t end = columns_; end > width_ && extra().shape.size() > 0;) {
      const size_t first = (end - 1) / width_ * width_;
      const View above = work_.slice(0, 0, first).slice(1, first, end - first);
      multiply({above, extra().slice(0, first, end - first), extra().slice(0, 0, first), prime_, true},
               site_);
      end = first;
    }
    return true;
  }

 private:
  /// A wider panel makes the products quicker, and its own pivots slower.
  static size_t panel_width(size_t size) { return size <= 256 ? 16 : size <= 1200 ? 64 : 128; }

  /// Returns the pivots found in the first columns. If all have one, they stand for an identity block after
  /// it.
  size_t clear_panel(const View& rest, size_t width) {
    const Panel panel(rest.slice(1, 0, width), prime_, site_.stream());
    const size_t pivots = panel.rows().size();
    determinant_ = prime_.mul(determinant_, panel.determinant());
    for (size_t i = 0; i < pivots; ++i) {
      if (panel.rows()[i] != i) swap_rows(rest.at(0, i), rest.at(0, panel.rows()[i]));
    }
    const View right = rest_of(rest, 1, width);
    if (pivots == 0 || right.shape.size() == 0) return pivots;
    const View upper = upper_.slice(0, 0, width).slice(1, 0, right.shape[1].size);
    matmul(panel.transform(), right.slice(0, 0, pivots), Output(upper), prime_, site_.placement());
    if (pivots == width) copy(upper, right.slice(0, 0, width), site_.stream());
    if (pivots < rest.shape[0].size) {
      multiply({rest_of(rest, 0, pivots).slice(1, 0, width), upper, rest_of(right, 0, pivots), prime_, true},
               site_);
    }
    return pivots;
  }

  void swap_rows(const View& a, const View& b) {
    const View held = upper_.at(0, 0).slice(0, 0, a.shape[0].size);
    copy(a, held, site_.stream());
    copy(b, a, site_.stream());
    copy(held, b, site_.stream());
    determinant_ = prime_.neg(determinant_);
  }

  Site site_;
  Modulus<u128> prime_;
  size_t columns_;
  size_t width_;
  View work_;
  View upper_;
  u128 determinant_ = 1;
};

/// A call on a batch of matrices.
class BatchCall {
 public:
  BatchCall(const char* name, AnyModulus p, const View& a, const View* b, const View& out,
            const Placement& where)
      : prime_(p.in_words<u128>()), site_(where, {&a, b, &out}) {
    if (!is_prime(prime_.value())) {
      throw std::invalid_argument(std::string(name) + " needs a prime, and the modulus is " +
                                  modulus_text(p.max()) + ": use a prime, or distinct primes and then crt");
    }
    // A GPU would spend its time waiting for the host's pivots.
    constexpr size_t fewest_gpu_lines = 128;
    if (std::min(a.shape[-1].size, a.shape[-2].size) < fewest_gpu_lines)
      site_ = Site(Device::cpu(), where.stream);
  }

  [[nodiscard]] const Modulus<u128>& prime() const { return prime_; }
  Site& site() { return site_; }

  /// Calls body(index) for each matrix. Threads take whole matrices, unless these are few.
  template <class Body>
  void for_each(const Shape& batch, const Body& body) {
    const bool shares = !site_.is_gpu() && batch.size() >= size_t{4} * threads();
    parallel_for(batch.size(), shares ? threads() : 1, [&](size_t index, int /*worker*/) { body(index); });
  }

 private:
  Modulus<u128> prime_;
  Site site_;
};

/// out = measure(the elimination of each matrix), which is at most the bound.
template <class Measure>
void measure_each(const char* name, const View& a, const View& out, u128 bound, AnyModulus p,
                  const Placement& where, const Measure& measure) {
  const Shape batch = batch_of(a.shape);
  const View target = conformed(out, batch);
  require_output(target, bound);
  BatchCall call(name, p, a, nullptr, target, where);
  const View matrices = call.site().input(a);
  auto results = zeros<u128>(batch.size());
  call.for_each(batch, [&](size_t i) {
    results[i] = measure(Elimination(matrix_at(matrices, batch, i), 0, call.prime(), call.site()));
  });
  copy(shaped(results, batch), target, where.stream);
}

/// With no b, the right side is the identity.
void solve_each(const char* name, const View& a, const View* b, const View& out, AnyModulus p,
                const Placement& where) {
  require_output(out, p.max());
  BatchCall call(name, p, a, b, out, where);
  Site& site = call.site();
  const Shape batch = batch_of(out.shape);
  const View matrices = site.input(a);
  const View sides = b != nullptr ? site.input(*b) : matrices;
  const bool at_once = (batch.size() == 1 || where.output_is_disposable) && !overlap(a, out) &&
                       (b == nullptr || !overlap(*b, out));
  const View solutions = site.output(out, at_once);
  call.for_each(batch, [&](size_t i) {
    Elimination system(matrix_at(matrices, batch, i), out.shape[-1].size, call.prime(), site);
    b != nullptr ? mod(matrix_at(sides, batch, i), system.extra(), p, site.placement())
                 : set_identity(system.extra(), p, where.stream);
    if (!system.solve()) {
      throw std::domain_error("the matrix" + (batch.axes() == 0 ? "" : " at " + place_text(batch, i)) +
                              " is singular modulo " + modulus_text(p.max()) + ": " + name +
                              " needs one with an inverse");
    }
    copy(system.extra(), matrix_at(solutions, batch, i), where.stream);
  });
  site.finish();
}

}  // namespace
}  // namespace detail

void det(const View& a, const Output& out, AnyModulus p, const Placement& where) {
  detail::require_square(a, "det");
  detail::measure_each("det", a, out, p.max(), p, where,
                       [](detail::Elimination&& matrix) { return matrix.determinant(); });
}

void rank(const View& a, const Output& out, AnyModulus p, const Placement& where) {
  if (a.shape.axes() < 2) {
    throw std::invalid_argument("rank needs matrices, and the shape is " + to_string(a.shape) +
                                ": give two axes or more");
  }
  detail::measure_each("rank", a, out, std::min(a.shape[-1].size, a.shape[-2].size), p, where,
                       [](detail::Elimination&& matrix) { return matrix.eliminate(false); });
}

u128 det(const View& a, AnyModulus p, const Placement& where) {
  u128 result = 0;
  det(a, std::span(&result, 1), p, where);
  return result;
}

std::size_t rank(const View& a, AnyModulus p, const Placement& where) {
  std::size_t result = 0;
  rank(a, std::span(&result, 1), p, where);
  return result;
}

void solve(const View& a, const View& b, const Output& out, AnyModulus p, const Placement& where) {
  detail::require_square(a, "solve");
  const View target = detail::conformed(out, matmul_shape(a.shape, b.shape));
  const bool is_vector = b.shape.axes() == 1;
  const View sides = is_vector ? b.with_axis(0) : b;
  detail::solve_each("solve", a, &sides, is_vector ? target.with_axis(0) : target, p, where);
}

void matinv(const View& a, const Output& out, AnyModulus p, const Placement& where) {
  detail::require_square(a, "matinv");
  detail::solve_each("matinv", a, nullptr, detail::conformed(out, a.shape), p, where);
}

}  // namespace moduli
