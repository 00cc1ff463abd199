// Guards an engine on doubles: a run whose roundoff passes the limit is undone, and done again on a
// safer one.
#include "mersenne/residue.hpp"
#include "moduli/core/weighted/doubles.hpp"

namespace moduli::detail {
namespace {

class Guarded final : public MersenneEngine {
 public:
  Guarded(std::unique_ptr<MersenneEngine> first, Successor safer)
      : MersenneEngine(first->exponent(), first->length(), first->device()),
        inner_(std::move(first)),
        safer_(std::move(safer)) {}

  void run(std::span<const Step> steps) override {
    for (inner_->run(steps); !(inner_->roundoff() <= weighted::roundoff_limit); inner_->run(steps)) {
      inner_->undo();
      take_more_care();
    }
  }

  void take_more_care() override {
    if (inner_->length().engine == mersenne::Engine::exact) return;
    const mpz_class x = detail::get(*inner_);
    std::vector<mpz_class> operands(kept_.size());
    std::vector<mpz_class> slots(saved_.size());
    for (int i = 0; i < std::ssize(operands); ++i) {
      if (!kept_[i]) continue;
      detail::set(*inner_, 1);
      inner_->multiply(i);
      operands[i] = detail::get(*inner_);
    }
    for (int i = 0; i < std::ssize(slots); ++i) {
      if (!saved_[i]) continue;
      inner_->load(i);
      slots[i] = detail::get(*inner_);
    }
    detail::set(*inner_, x);  // In case there is no room for the next.
    inner_->reserve({});
    inner_ = safer_(*inner_);
    change_length(inner_->length());
    inner_->reserve({operands.size(), slots.size()});
    for (int i = 0; i < std::ssize(operands); ++i) {
      detail::set(*inner_, std::exchange(operands[i], mpz_class()));
      inner_->keep(i);
    }
    for (int i = 0; i < std::ssize(slots); ++i) {
      detail::set(*inner_, slots[i]);
      inner_->save(i);
    }
    detail::set(*inner_, x);
  }

  void set(std::span<const std::uint64_t> limbs) override { inner_->set(limbs); }
  void get(std::span<std::uint64_t> limbs) const override { inner_->get(limbs); }
  void keep(int operand) override {
    kept_[operand] = true;
    inner_->keep(operand);
  }
  void save(int slot) override {
    saved_[slot] = true;
    inner_->save(slot);
  }
  void load(int slot) override { inner_->load(slot); }
  [[nodiscard]] double roundoff() const override { return inner_->roundoff(); }
  [[nodiscard]] std::size_t bytes(Room room) const override { return inner_->bytes(room); }
  void reserve(Room room) override {
    inner_->reserve(room);
    kept_.assign(room.operands, false);
    saved_.assign(room.slots, false);
  }

 private:
  std::unique_ptr<MersenneEngine> inner_;
  Successor safer_;
  std::vector<bool> kept_;
  std::vector<bool> saved_;
};

}  // namespace

std::unique_ptr<MersenneEngine> guarded(std::unique_ptr<MersenneEngine> first, Successor safer) {
  return std::make_unique<Guarded>(std::move(first), std::move(safer));
}

}  // namespace moduli::detail
