#include "numbers/ecm.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <utility>
#include <vector>

#include "moduli/core.hpp"
#include "moduli/runtime.hpp"
#include "platform/threads.hpp"

namespace moduli::detail {
namespace {

// Stage 1's bound doubles up to the best one for 64-bit factors, the largest that n can need.
constexpr std::size_t first_bound = 250;
constexpr std::size_t last_bound = 8000;
constexpr std::size_t curves_per_bound = 16;
// At this ratio of the bounds, the two stages take about equally long.
constexpr std::size_t stage2_ratio = 80;
// Stage 2 meets each prime as a multiple of this, plus or minus one of only 48 offsets.
constexpr std::size_t giant_step = 420;

using Number = Residue<u128>;

// On a Montgomery curve, with no y.
struct Point {
  Number x;
  Number z;
};

// p + q, given p - q.
Point add(const Point& p, const Point& q, const Point& difference) {
  const Number u = (p.x - p.z) * (q.x + q.z);
  const Number v = (p.x + p.z) * (q.x - q.z);
  return {difference.z * (u + v).pow(2), difference.x * (u - v).pow(2)};
}

struct Curve {
  Number a24;  // (A + 2) / 4

  [[nodiscard]] Point twice(const Point& p) const {
    const Number sum = (p.x + p.z).pow(2);
    const Number difference = (p.x - p.z).pow(2);
    const Number four_xz = sum - difference;
    return {sum * difference, four_xz * (difference + a24 * four_xz)};
  }

  [[nodiscard]] Point times(const Point& p, std::size_t k) const {
    Point low = p;
    Point high = twice(p);
    for (int bit = bit_length(k) - 2; bit >= 0; --bit) {
      const bool set = (k >> bit) % 2 != 0;
      const Point middle = add(low, high, p);
      (set ? high : low) = twice(set ? high : low);
      (set ? low : high) = middle;
    }
    return low;
  }
};

std::vector<bool> sieve(std::size_t limit) {
  std::vector<bool> prime(limit, true);
  prime[0] = prime[1] = false;
  for (std::size_t p = 2; p * p < limit; ++p) {
    if (!prime[p]) continue;
    for (std::size_t multiple = p * p; multiple < limit; multiple += p) prime[multiple] = false;
  }
  return prime;
}

Point stage1(const Curve& curve, Point point, std::size_t bound, const std::vector<bool>& prime) {
  for (std::size_t p = 2; p <= bound; ++p) {
    if (!prime[p]) continue;
    std::size_t power = p;
    while (power * p <= bound) power *= p;
    point = curve.times(point, power);
  }
  return point;
}

// Zero modulo each factor of n for which the point's order is a prime that the sieve covers.
Number stage2(const Curve& curve, const Point& point, const std::vector<bool>& prime) {
  struct Offset {
    std::size_t size;
    Point point;
    Number xz;
  };
  std::vector<Offset> offsets;
  for (std::size_t size = 1; size < giant_step / 2; ++size) {
    if (gcd(size, giant_step) != 1) continue;
    const Point multiple = curve.times(point, size);
    offsets.push_back({size, multiple, multiple.x * multiple.z});
  }
  const Point step = curve.times(point, giant_step);
  Point current = step;
  Point next = curve.twice(step);
  Number product = point.z;
  for (std::size_t centre = giant_step; centre + giant_step < prime.size(); centre += giant_step) {
    const Number xz = current.x * current.z;
    for (const Offset& offset : offsets) {
      if (!prime[centre - offset.size] && !prime[centre + offset.size]) continue;
      // The cross product of the two points, with one multiplication.
      product *= (current.x - offset.point.x) * (current.z + offset.point.z) - xz + offset.xz;
    }
    current = std::exchange(next, add(next, step, current));
  }
  return product;
}

// Some divisor of n, from Suyama's curve number sigma, whose order is a multiple of 12.
u128 try_curve(const Modulus<u128>& n, std::size_t sigma, std::size_t bound, const std::vector<bool>& prime) {
  const Number u = n.residue(sigma).pow(2) - 5;
  const Number v = n.residue(sigma) * 4;
  const Number denominator = u.pow(3) * v * 16;
  if (const u128 shared = gcd(denominator.value(), n.value()); shared != 1) return shared;
  const Curve curve{(v - u).pow(3) * (u * 3 + v) / denominator};
  const Point point = stage1(curve, {u.pow(3), v.pow(3)}, bound, prime);
  const u128 divisor = gcd(point.z.value(), n.value());
  return divisor != 1 ? divisor : gcd(stage2(curve, point, prime).value(), n.value());
}

}  // namespace

u128 divisor_by_ecm(u128 n) {
  const Modulus modulus(n);
  std::size_t bound = first_bound;
  for (std::size_t sigma = 6;; sigma += curves_per_bound) {
    const std::vector<bool> prime = sieve(bound * stage2_ratio);
    std::array<u128, curves_per_bound> divisors{};
    std::atomic<int> winner = -1;
    parallel_for(divisors.size(), threads(), [&](std::size_t curve, int /*worker*/) {
      if (winner >= 0) return;
      divisors[curve] = try_curve(modulus, sigma + curve, bound, prime);
      if (divisors[curve] != 1 && divisors[curve] != n) winner = static_cast<int>(curve);
    });
    if (winner >= 0) return divisors[winner];
    // Finding every factor at once means that the bound is too high.
    bound =
        std::count(divisors.begin(), divisors.end(), n) != 0 ? first_bound : std::min(2 * bound, last_bound);
  }
}

}  // namespace moduli::detail
