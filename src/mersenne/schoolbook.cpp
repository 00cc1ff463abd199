// Products limb by limb, for the exponents below the shortest transform's.
#include <algorithm>
#include <vector>

#include "mersenne/engine.hpp"
#include "mersenne/limbs.hpp"

namespace moduli::detail {
namespace {

class Schoolbook final : public MersenneEngine {
 public:
  explicit Schoolbook(std::uint32_t exponent)
      : MersenneEngine(exponent, {}, Device::cpu()),
        value_(limb_count(exponent)),
        product_(2 * value_.size()) {}

  void set(std::span<const std::uint64_t> limbs) override {
    for (std::size_t i = 0; i < value_.size(); ++i) value_[i] = bits_at(limbs, 64 * i);
    reduce_limbs(value_, exponent(), 0);
  }

  void run(std::span<const Step> steps) override {
    for (const Step& step : steps) {
      if (step.by == Step::none) {
        multiply_in_full<true>(value_);
      } else {
        multiply_in_full<false>(step.minus == Step::none ? operands_[step.by] : difference(step));
      }
      fold();
      if (step.tripled) triple();
      if (step.addend != 0) add_at(step.addend, step.addend_bit);
    }
  }

  void keep(int operand) override { operands_[operand] = value_; }
  void save(int slot) override { slots_[slot] = value_; }
  void load(int slot) override { value_ = slots_[slot]; }

  [[nodiscard]] std::size_t bytes(Room room) const override {
    return (4 + room.operands + room.slots) * value_.size() * sizeof(std::uint64_t);
  }
  void reserve(Room room) override {
    operands_.resize(room.operands);
    slots_.resize(room.slots);
  }

  void get(std::span<std::uint64_t> limbs) const override { std::ranges::copy(value_, limbs.begin()); }

 private:
  using Limbs = std::vector<std::uint64_t>;

  // A sum of products, in three limbs.
  struct Sum {
    u128 low = 0;
    std::uint64_t high = 0;
    void add(u128 term) { high += __builtin_add_overflow(low, term, &low) ? 1 : 0; }
  };

  // One limb of the product at a time, so that the sums stay in registers.
  template <bool Square>
  void multiply_in_full(const Limbs& other) {
    const std::size_t n = value_.size();
    u128 carry = 0;
    for (std::size_t k = 0; k < 2 * n; ++k) {
      Sum sum;
      const std::size_t end = Square ? (k + 1) / 2 : std::min(k + 1, n);
      for (std::size_t i = k < n ? 0 : k - n + 1; i < end; ++i) sum.add(u128{value_[i]} * other[k - i]);
      if constexpr (Square) {
        sum.high *= 2;
        sum.add(sum.low);
        if (k % 2 == 0) sum.add(u128{value_[k / 2]} * value_[k / 2]);
      }
      sum.add(carry);
      product_[k] = static_cast<std::uint64_t>(sum.low);
      carry = u128{sum.high} << 64 | sum.low >> 64;
    }
  }

  // The limbs become the least residue of the number whose limb i, signed and of any size, is term(i).
  template <class Term>
  void assign(Limbs& limbs, const Term& term) const {
    const std::size_t top = limbs.size() - 1;
    const std::size_t top_bits = exponent() - 64 * top;
    i128 sum = 0;
    for (std::size_t i = 0; i <= top; ++i) {
      sum = (sum >> 64) + term(i);
      limbs[i] = static_cast<std::uint64_t>(sum);
    }
    limbs[top] &= ~std::uint64_t{0} >> (64 - top_bits);
    reduce_limbs(limbs, exponent(), static_cast<std::int64_t>(sum >> top_bits));
  }

  // 2^p is 1, so the product's two halves are added.
  void fold() {
    const std::size_t top = value_.size() - 1;
    const std::uint64_t top_mask = ~std::uint64_t{0} >> (64 * value_.size() - exponent());
    assign(value_, [&](std::size_t i) {
      return i128{bits_at(product_, exponent() + 64 * i)} + (i < top ? product_[i] : product_[i] & top_mask);
    });
  }

  void triple() {
    assign(value_, [this](std::size_t i) { return 3 * i128{value_[i]}; });
  }

  void add_at(std::int32_t addend, std::uint32_t bit) {
    assign(value_, [&](std::size_t i) { return value_[i] + (i == bit / 64 ? i128{addend} << bit % 64 : 0); });
  }

  const Limbs& difference(const Step& step) {
    difference_.resize(value_.size());
    assign(difference_,
           [&](std::size_t i) { return i128{operands_[step.by][i]} - operands_[step.minus][i]; });
    return difference_;
  }

  Limbs value_;
  Limbs product_;
  Limbs difference_;
  std::vector<Limbs> operands_;
  std::vector<Limbs> slots_;
};

}  // namespace

std::unique_ptr<MersenneEngine> schoolbook_engine(std::uint32_t exponent) {
  return std::make_unique<Schoolbook>(exponent);
}

}  // namespace moduli::detail
