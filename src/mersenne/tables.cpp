#include "mersenne/tables.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include "mersenne/roots.hpp"
#include "moduli/core/weighted/field31.hpp"
#include "moduli/core/weighted/field47.hpp"
#include "moduli/core/weighted/leaves.hpp"

namespace moduli::detail::weighted {
namespace {

using std::uint32_t;
using std::uint64_t;

// Writes one lane of entry `index`, in a table of values with `lanes` lanes.
template <class Scalar, class Value>
void put_lane(Scalar* table, std::size_t index, int lanes, int lane, const Value& value) {
  const auto scalars = std::bit_cast<std::array<Scalar, sizeof(Value) / sizeof(Scalar)>>(value);
  for (std::size_t k = 0; k < scalars.size(); ++k) {
    table[(index * scalars.size() + k) * lanes + lane] = scalars[k];
  }
}

// The blocks of one level of the tree. Block e is a polynomial modulo y^m - root^e.
class TreeLevel {
 public:
  TreeLevel(uint32_t points, uint32_t exponent) : points_(points), exponents_{exponent} {}

  [[nodiscard]] const std::vector<uint32_t>& exponents() const { return exponents_; }

  // Splits every block, and calls twiddle(entry, exponent) for the stage's table.
  template <class Visit>
  void descend(const Stage& stage, const Visit& twiddle) {
    std::vector<uint32_t> children;
    children.reserve(exponents_.size() * stage.radix);
    uint32_t entry = stage.first_twiddle;
    for (const uint32_t exponent : exponents_) {
      const uint32_t t = exponent / stage.radix;
      for (uint32_t k = 1; k < stage.radix; ++k) twiddle(entry++, k * t);
      for (uint32_t s = 0; s < stage.radix; ++s) children.push_back(t + s * (points_ / stage.radix));
    }
    exponents_ = std::move(children);
  }

  template <class Visit>
  void descend(const Stages& stages, const Visit& twiddle) {
    for (int i = 0; i < stages.count; ++i) descend(stages.at[i], twiddle);
  }

 private:
  uint32_t points_;
  std::vector<uint32_t> exponents_;
};

// Returns the exponent of each pair's own line.
std::vector<uint32_t> pair_lines(const Shape& shape, std::span<LinePair> pairs) {
  TreeLevel level(shape.points(), 0);
  for (const Stages* stages : {&shape.column, &shape.middle}) {
    level.descend(*stages, [](uint32_t, uint32_t) {});
  }
  const std::vector<uint32_t>& exponents = level.exponents();
  std::vector<uint32_t> line_at(shape.lines());
  for (uint32_t line = 0; line < shape.lines(); ++line) line_at[exponents[line] / shape.line.points] = line;

  std::vector<uint32_t> own;
  for (uint32_t line = 0; line < shape.lines(); ++line) {
    const uint32_t mirror = line_at[(shape.lines() - exponents[line] / shape.line.points) % shape.lines()];
    if (mirror < line) continue;
    std::ranges::fill(pairs.subspan(own.size(), own.size() + 1 < shape.pairs() ? 1 : std::dynamic_extent),
                      LinePair{line, mirror});
    own.push_back(exponents[line]);
  }
  own.resize(pairs.size(), own.back());
  return own;
}

template <class System>
void fill_twiddles(Plan<System>& plan, int lanes, int prime, const Roots<System>& roots,
                   const std::vector<uint32_t>& pair_exponents) {
  const Shape& shape = plan.shape;
  TreeLevel shared(shape.points(), 0);
  for (const Stages* stages : {&shape.column, &shape.middle}) {
    shared.descend(*stages, [&](uint32_t entry, uint32_t exponent) {
      plan.shared_twiddles[prime * shape.shared_twiddles + entry] = roots.twiddle(exponent);
    });
  }
  for (std::size_t pair = 0; pair < pair_exponents.size(); ++pair) {
    const std::size_t group = std::size_t{plan.pair_groups} * prime + pair / lanes;
    const auto lane = static_cast<int>(pair % lanes);
    TreeLevel line(shape.points(), pair_exponents[pair]);
    line.descend(shape.line, [&](uint32_t entry, uint32_t exponent) {
      put_lane(plan.line_twiddles, group * shape.line_twiddles + entry, lanes, lane, roots.twiddle(exponent));
    });
    std::size_t block = group * line.exponents().size();
    for (const uint32_t exponent : line.exponents()) {
      put_lane(plan.leaf_seeds, block++, lanes, lane, roots.point(exponent / leaf_radix));
    }
  }
}

// The phases of the words 0, step, 2 step and so on, and scale base^phase for each prime.
template <class System>
class WeightSeries {
 public:
  struct Term {
    Modulus<uint64_t> m;
    uint64_t base;
    uint64_t scale;
  };

  WeightSeries(const WordSizes& sizes, uint32_t step, const std::vector<Term>& terms)
      : words_(sizes.words), phase_step_(uint64_t{step} * (words_ - sizes.big_words) % words_) {
    for (const auto& [m, base, scale] : terms) {
      states_.push_back({m, scale, m.pow(base, phase_step_), *m.inverse(m.pow(base, words_))});
    }
  }

  [[nodiscard]] auto weight(const std::vector<Roots<System>>& roots) const {
    Weight<typename System::Scalar, System> result{.modulo = {}, .phase = phase_};
    for (int i = 0; i < System::primes; ++i) result.modulo[i] = roots[i].prepare(states_[i].value);
    return result;
  }

  void advance() {
    phase_ += phase_step_;
    const bool wrapped = phase_ >= words_;
    if (wrapped) phase_ -= words_;
    for (State& s : states_) s.value = s.m.mul(wrapped ? s.m.mul(s.value, s.wrap) : s.value, s.step);
  }

 private:
  struct State {
    Modulus<uint64_t> m;
    uint64_t value, step, wrap;
  };
  uint32_t words_;
  uint32_t phase_step_;
  uint32_t phase_ = 0;
  std::vector<State> states_;
};

template <class System>
void fill_weights(Plan<System>& plan, int lanes, Weighing way, std::span<const uint64_t> primes,
                  const std::vector<Roots<System>>& roots) {
  const Shape& shape = plan.shape;
  std::vector<typename WeightSeries<System>::Term> row_terms;
  std::vector<typename WeightSeries<System>::Term> column_terms;
  for (int i = 0; i < System::primes; ++i) {
    const Modulus<uint64_t> m(primes[i]);
    // 2 is a square, and the squares form a group whose order (q - 1) / 2 is coprime to N.
    uint64_t base = m.pow(2, *Modulus<uint64_t>(primes[i] / 2).inverse(plan.sizes.words));
    uint64_t scale = m.mul(System::digit_divisor, *m.inverse(2));
    if (way == on_the_way_out) {
      uint64_t divisor = m.mul(4, shape.points());  // From the leaves and the merges.
      for (int j = i - 1; j >= 0; --j) divisor = m.mul(divisor, primes[j]);  // Garner's.
      base = *m.inverse(base);
      scale = m.mul(m.reduce(System::radix), *m.inverse(divisor));
    }
    row_terms.push_back({m, base, 1});
    column_terms.push_back({m, base, scale});
  }

  const auto fill_rows = [&](Weighing table) {
    WeightSeries<System> rows(plan.sizes, 2 * shape.columns(), row_terms);
    for (uint32_t row = 0; row < shape.rows(); ++row, rows.advance()) {
      plan.row_weights[table][row] = rows.weight(roots);
    }
  };
  fill_rows(way);
  if (way == on_the_way_out) {
    for (auto& term : row_terms) term.scale = 3;
    fill_rows(tripling);
  }
  WeightSeries<System> columns(plan.sizes, 1, column_terms);
  for (int lane = 0; lane < lanes; ++lane) {
    for (uint32_t word = 0; word < 2 * shape.columns() / lanes; ++word, columns.advance()) {
      put_lane(plan.column_weights[way], word, lanes, lane, columns.weight(roots));
    }
  }
}

// Unlike a prime's, a column's weight on the way in is not halved.
void fill_real_weights(Plan<Doubles>& plan, int lanes) {
  const Shape& shape = plan.shape;
  const uint64_t words = plan.sizes.words;
  const auto weight = [&](uint64_t word, Weighing way, long double scale) {
    const uint64_t phase = word * (words - plan.sizes.big_words) % words;
    const long double power = static_cast<long double>(phase) / words;
    return Weight<double, Doubles>{
        {{static_cast<double>(scale * std::exp2(way == on_the_way_in ? power : -power))}},
        static_cast<double>(phase)};
  };
  for (const Weighing way : {on_the_way_in, on_the_way_out, tripling}) {
    for (uint64_t row = 0; row < shape.rows(); ++row) {
      plan.row_weights[way][row] = weight(row * 2 * shape.columns(), way, way == tripling ? 3 : 1);
    }
  }
  const uint32_t per_lane = 2 * shape.columns() / lanes;
  for (const Weighing way : {on_the_way_in, on_the_way_out}) {
    const long double scale = way == on_the_way_in ? 1 : 1.0L / shape.points();
    for (uint32_t word = 0; word < 2 * shape.columns(); ++word) {
      put_lane(plan.column_weights[way], word % per_lane, lanes, static_cast<int>(word / per_lane),
               weight(word, way, scale));
    }
  }
}

template <class System>
void fill_exact_tables(Plan<System>& plan, int lanes, std::span<const uint64_t> primes,
                       const std::vector<uint32_t>& pair_exponents) {
  std::vector<Roots<System>> roots;
  for (int i = 0; i < System::primes; ++i) {
    roots.emplace_back(primes[i], plan.shape.points(), plan.constants[i]);
    const Modulus<uint64_t> m(primes[i]);
    uint64_t product = 1;
    for (int j = i - 1; j >= 0; --j) {
      product = m.mul(product, primes[j]);
      plan.constants[i].garner[j] = roots[i].prepare(*m.inverse(product));
    }
    fill_twiddles(plan, lanes, i, roots[i], pair_exponents);
  }
  for (const Weighing way : {on_the_way_in, on_the_way_out}) fill_weights(plan, lanes, way, primes, roots);
}

}  // namespace

template <class System>
Plan<System> outline_plan(uint32_t exponent, const Shape& shape, int lanes) {
  Plan<System> plan{};
  const uint32_t words = 2 * shape.points();
  plan.shape = shape;
  plan.sizes = {words, exponent / words, exponent % words};
  const double base = std::ldexp(1, static_cast<int>(plan.sizes.small_bits));
  // Two small words must take a carry with a digit that still fits a float.
  const double largest_word = std::min(word_limit_in_doubles, 0x1p23 * base * base);
  plan.real_sizes = {std::exp2((words - 0.5) / words),
                     std::exp2((plan.sizes.big_words - 0.5) / words),
                     {base, 2 * base},
                     {1 / base, 0.5 / base},
                     roundoff_limit / largest_word};
  plan.pair_groups = (shape.pairs() + lanes - 1) / lanes;
  return plan;
}

template <class System>
std::size_t place_tables(Plan<System>& plan, int lanes, std::byte* memory) {
  using Scalar = typename System::Scalar;
  std::size_t used = 0;
  const auto place = [&]<class T>(T*& table, std::size_t bytes) {
    if (memory != nullptr) table = reinterpret_cast<T*>(memory + used);
    used += (bytes + 127) / 128 * 128;
  };
  const Shape& shape = plan.shape;
  const std::size_t pairs = std::size_t{plan.pair_groups} * lanes;
  constexpr std::size_t twiddle_bytes = System::primes * sizeof(*plan.shared_twiddles);
  place(plan.pairs, pairs * sizeof(LinePair));
  place(plan.shared_twiddles, shape.shared_twiddles * twiddle_bytes);
  place(plan.line_twiddles, pairs * shape.line_twiddles * twiddle_bytes);
  place(plan.leaf_seeds, pairs * (shape.line.points / leaf_radix) * System::primes * sizeof(Complex<Scalar>));
  for (auto& table : plan.row_weights) place(table, shape.rows() * sizeof(Weight<Scalar, System>));
  for (auto& table : plan.column_weights)
    place(table, shape.columns() * (2 * sizeof(Weight<Scalar, System>)));
  return used;
}

template <class System>
void fill_tables(Plan<System>& plan, int lanes, std::span<const uint64_t> primes) {
  const std::vector<uint32_t> pair_exponents =
      pair_lines(plan.shape, {plan.pairs, std::size_t{plan.pair_groups} * lanes});
  if constexpr (std::is_same_v<System, Doubles>) {
    fill_twiddles(plan, lanes, 0, Roots<Doubles>(plan.shape.points(), plan.constants[0]), pair_exponents);
    fill_real_weights(plan, lanes);
  } else {
    fill_exact_tables(plan, lanes, primes, pair_exponents);
  }
}

template Plan<Primes31> outline_plan(uint32_t, const Shape&, int);
template Plan<Primes47> outline_plan(uint32_t, const Shape&, int);
template Plan<Doubles> outline_plan(uint32_t, const Shape&, int);
template std::size_t place_tables(Plan<Primes31>&, int, std::byte*);
template std::size_t place_tables(Plan<Primes47>&, int, std::byte*);
template std::size_t place_tables(Plan<Doubles>&, int, std::byte*);
template void fill_tables(Plan<Primes31>&, int, std::span<const uint64_t>);
template void fill_tables(Plan<Primes47>&, int, std::span<const uint64_t>);
template void fill_tables(Plan<Doubles>&, int, std::span<const uint64_t>);

}  // namespace moduli::detail::weighted
