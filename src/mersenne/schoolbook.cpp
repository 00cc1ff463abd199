// Squaring limb by limb, for the exponents below the shortest transform's.
#include <algorithm>
#include <vector>

#include "mersenne/engine.hpp"
#include "mersenne/limbs.hpp"

namespace moduli::detail {
namespace {

class Schoolbook final : public MersenneEngine {
 public:
  explicit Schoolbook(std::uint32_t exponent)
      : exponent_(exponent), value_(limb_count(exponent)), product_(2 * value_.size()) {}

  void set(std::span<const std::uint64_t> limbs) override {
    for (std::size_t i = 0; i < value_.size(); ++i) value_[i] = bits_at(limbs, 64 * i);
    reduce_limbs(value_, exponent_, 0);
  }

  void square(std::uint64_t count, std::int32_t addend) override {
    for (; count != 0; --count) {
      square_in_full();
      fold(addend);
    }
  }

  void get(std::span<std::uint64_t> limbs) const override { std::ranges::copy(value_, limbs.begin()); }

 private:
  // A sum of products, in three limbs.
  struct Sum {
    u128 low = 0;
    std::uint64_t high = 0;
    void add(u128 term) { high += __builtin_add_overflow(low, term, &low) ? 1 : 0; }
  };

  // One limb of the product at a time, so that the sums stay in registers.
  void square_in_full() {
    const std::size_t n = value_.size();
    u128 carry = 0;
    for (std::size_t k = 0; k < 2 * n; ++k) {
      Sum sum;
      for (std::size_t i = k < n ? 0 : k - n + 1; 2 * i < k; ++i) sum.add(u128{value_[i]} * value_[k - i]);
      sum.high *= 2;
      sum.add(sum.low);
      if (k % 2 == 0) sum.add(u128{value_[k / 2]} * value_[k / 2]);
      sum.add(carry);
      product_[k] = static_cast<std::uint64_t>(sum.low);
      carry = u128{sum.high} << 64 | sum.low >> 64;
    }
  }

  // 2^p is 1, so the product's two halves are added.
  void fold(std::int32_t addend) {
    const std::size_t top = value_.size() - 1;
    const std::size_t top_bits = exponent_ - 64 * top;
    u128 sum = 0;
    for (std::size_t i = 0; i <= top; ++i) {
      sum = (sum >> 64) + bits_at(product_, exponent_ + 64 * i) +
            (i < top ? product_[i] : product_[i] & ~std::uint64_t{0} >> (64 - top_bits));
      value_[i] = static_cast<std::uint64_t>(sum);
    }
    reduce_limbs(value_, exponent_, addend + static_cast<std::int64_t>(sum >> 64));
  }

  std::uint32_t exponent_;
  std::vector<std::uint64_t> value_;
  std::vector<std::uint64_t> product_;
};

}  // namespace

std::unique_ptr<MersenneEngine> schoolbook_engine(std::uint32_t exponent) {
  return std::make_unique<Schoolbook>(exponent);
}

}  // namespace moduli::detail
