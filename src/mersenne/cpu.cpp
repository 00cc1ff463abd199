// The weighted transform on the CPU: its shape, its memory and its threads.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "mersenne/cpu_passes.hpp"
#include "mersenne/engine.hpp"
#include "mersenne/limbs.hpp"
#include "platform/memory.hpp"
#include "platform/threads.hpp"

namespace moduli::detail::weighted {
namespace {

using std::size_t;
using std::uint32_t;

// A squaring waits for all its threads three times, which a share of fewer words would not repay.
constexpr uint32_t words_per_thread = 8192;

// More data than this leaves the second-level cache between passes.
constexpr size_t cached_bytes = size_t{768} << 10;

// None is an eighth above the one before. A stage of radix 11 or 13 overflows the registers.
constexpr std::array<uint32_t, 10> odd_parts_of_doubles = {1, 35, 9, 5, 21, 45, 3, 25, 7, 15};

// Keeps a pass within Stages::limit.
constexpr uint32_t longest_pass = 1U << 16;

constexpr uint32_t shortest_line(int lanes) { return std::max(16, 2 * lanes); }

// Where the transform overtakes the schoolbook, by measurement.
uint32_t first_exponent(Isa set, mersenne::Engine engine) {
  constexpr std::array<uint32_t, 4> exact = {32000, 10000, 9000, 5000};
  constexpr std::array<uint32_t, 4> doubles = {8000, 3584, 3584, 3584};
  return (engine == mersenne::Engine::exact ? exact : doubles).at(static_cast<size_t>(set));
}

// How a pass's work is cut up.
struct Cut {
  int lanes;
  int workers;
  size_t point_bytes;  // With its lanes.
  int primes;
};

// Nanoseconds for a vector of doubles, fitted to every shape of every length to within 4%.
double shape_cost(const Shape& shape, const Cut& cut) {
  const auto doublings = [](double bytes, double kibibytes) {
    return std::max(0.0, std::log2(bytes / 1024 / kibibytes));
  };
  // The share of the longest worker, against an even one.
  const auto imbalance = [&cut](uint32_t tasks) {
    return std::ceil(static_cast<double>(tasks) / cut.workers) * cut.workers / tasks;
  };
  const auto column_bytes = static_cast<double>(cut.point_bytes * cut.primes * shape.rows());
  const auto line_bytes = static_cast<double>(2 * cut.point_bytes * shape.line.points);
  const uint32_t groups = shape.columns() / cut.lanes;
  const uint32_t pair_groups = (shape.pairs() + cut.lanes - 1) / cut.lanes;
  const double idle_lanes = 2.0 * cut.lanes * pair_groups / shape.lines();
  const double columns = 1.46 + 0.56 * shape.column.count + 0.1 * std::log2(shape.rows()) +
                         0.17 * doublings(column_bytes, 32) + 0.21 * doublings(column_bytes, 256) +
                         0.42 * cut.workers / groups;
  const double lines = idle_lanes * (2.5 + 0.64 * shape.line.count + 0.06 * std::log2(shape.line.points)) +
                       0.09 * doublings(line_bytes, 16) + 0.41 * doublings(line_bytes, 128);
  return columns * imbalance(groups) + lines * imbalance(pair_groups * cut.primes);
}

Shape cpu_shape(uint32_t points, const Cut& cut) {
  std::vector<Shape> shapes;
  for (uint32_t line = shortest_line(cut.lanes); points % (8 * line) == 0 && points / line >= 16; line *= 2) {
    if (points / line < longest_pass && line < longest_pass) {
      shapes.push_back(make_shape(points / line, 1, line, SmallRadix::second));
    }
  }
  return std::ranges::min(shapes, {}, [&](const Shape& shape) { return shape_cost(shape, cut); });
}

struct alignas(64) Roundoff {
  double largest = 0;
};

template <class System>
class CpuEngine final : public MersenneEngine {
  using Digit = typename System::Digit;
  using SavedDigit = typename System::SavedDigit;

 public:
  CpuEngine(uint32_t exponent, const Modulated& length, const CpuPasses<System>& passes, int thread_count)
      : MersenneEngine(exponent, {length.length.words, length.engine}, Device::cpu()),
        passes_(passes),
        workers_(
            static_cast<int>(std::clamp<uint32_t>(length.length.words / words_per_thread, 1, thread_count))) {
    const int lanes = passes.lanes;
    point_bytes_ = lanes * sizeof(Complex<typename System::Scalar>);
    const Shape shape = cpu_shape(length.length.words / 2, {lanes, workers_, point_bytes_, System::primes});
    groups_ = shape.columns() / lanes;
    strips_ = std::min<uint32_t>(workers_, groups_ / waiting_groups<System>);
    job_.plan = outline_plan<System>(exponent, shape, lanes);
    job_.column_pitch = shape.rows() + 1;
    scratch_bytes_ = 2 * point_bytes_ * shape.line.points;
    carry_bytes_ = sizeof(std::int64_t) * lanes * shape.rows();

    const size_t data_bytes = point_bytes_ * job_.column_pitch * System::primes * groups_;
    const size_t table_bytes = place_tables(job_.plan, lanes, nullptr);
    // The carries are live only while the scratch is not.
    const size_t work_bytes = std::max(scratch_bytes_ * workers_, carry_bytes_ * strips_);
    const size_t undo_digits = length.engine == mersenne::Engine::doubles ? words() : 0;
    require_room(data_bytes + table_bytes + work_bytes + undo_digits * sizeof(SavedDigit));
    if (undo_digits != 0) before_run_ = Buffer<SavedDigit>(undo_digits);
    roundoffs_.resize(strips_);
    memory_ = Buffer<std::byte>(table_bytes + data_bytes + work_bytes);
    job_.data = memory_.data() + table_bytes;
    job_.prefetch = data_bytes > cached_bytes;
    work_ = memory_.data() + table_bytes + data_bytes;
    std::memset(job_.data, 0, data_bytes);
    place_tables(job_.plan, lanes, memory_.data());
    fill_tables(job_.plan, lanes, length.primes);
  }

  void set(std::span<const std::uint64_t> limbs) override {
    limbs_to_digits(limbs, job_.plan.sizes, job_.plan.shape.rows(), digits());
  }

  void get(std::span<std::uint64_t> limbs) const override {
    digits_to_limbs(digits(), job_.plan.sizes, job_.plan.shape.rows(), limbs);
  }

  void run(std::span<const Step> steps) override {
    std::ranges::fill(roundoffs_, Roundoff{});
    enter(before_run_.data());
    for (const Step& step : steps) {
      multiply_lines({step.by == Step::none ? Product::square : Product::multiply, operand(step.by),
                      operand(step.minus)});
      carry(step, &step == &steps.back());
    }
  }

  void keep(int index) override {
    enter(nullptr);
    multiply_lines({Product::keep, operand(index), nullptr});
  }

  [[nodiscard]] double roundoff() const override {
    return std::ranges::max(roundoffs_, {}, &Roundoff::largest).largest;
  }
  void undo() override { restore(before_run_.data()); }

  void save(int slot) override {
    for_each_digit(slots_.data() + size_t{words()} * slot,
                   [](Digit own, SavedDigit& saved) { saved = static_cast<SavedDigit>(own); });
  }
  void load(int slot) override { restore(slots_.data() + size_t{words()} * slot); }

  [[nodiscard]] size_t bytes(Room room) const override {
    return memory_.size() + room.operands * operand_bytes() +
           (before_run_.size() + room.slots * words()) * sizeof(SavedDigit);
  }

  void reserve(Room room) override {
    require_room(bytes(room));
    operands_ = {};
    slots_ = {};
    operands_ = Buffer<std::byte>(room.operands * operand_bytes());
    slots_ = Buffer<SavedDigit>(room.slots * words());
  }

 private:
  void require_room(size_t bytes) const {
    require_host_memory(bytes + exponent() / 8, "squaring modulo 2^" + std::to_string(exponent()) + " - 1");
  }

  [[nodiscard]] size_t line_tasks() const { return size_t{job_.plan.pair_groups} * System::primes; }
  [[nodiscard]] size_t operand_bytes() const { return line_tasks() * scratch_bytes_; }
  [[nodiscard]] void* operand(int index) const {
    return index == Step::none ? nullptr : operands_.data() + index * operand_bytes();
  }

  void enter(SavedDigit* saved) {
    parallel_for(strips_, workers_, [&](size_t i, int /*worker*/) { passes_.enter(job_, strip(i), saved); });
  }

  void multiply_lines(const LineTask& what) {
    parallel_for(line_tasks(), workers_, [&](size_t task, int worker) {
      passes_.multiply_lines(job_, what, task, work_ + worker * scratch_bytes_);
    });
  }

  void carry(const Step& step, bool rest) {
    const Addend addend = place_addend(job_.plan.sizes, job_.plan.shape.rows(), step.addend, step.addend_bit);
    const uint32_t column = addend.word / 2;
    const CarryTask task{step.tripled ? tripling : on_the_way_out,
                         rest,
                         addend.value,
                         column & (groups_ - 1),
                         addend.row,
                         column >> std::countr_zero(groups_),
                         addend.word % 2};
    parallel_for(strips_, workers_, [&](size_t i, int /*worker*/) {
      double& largest = roundoffs_[i].largest;
      largest = std::max(largest, passes_.carry(job_, strip(i), work_ + i * carry_bytes_, task));
    });
    parallel_for(strips_, workers_, [&](size_t i, int /*worker*/) {
      const Strip own = strip(i);
      passes_.absorb(job_, own, work_ + (i + strips_ - 1) % strips_ * carry_bytes_);
      if (!rest) passes_.enter(job_, {own.first, own.first + waiting_groups<System>}, nullptr);
    });
  }

  void restore(SavedDigit* from) {
    for_each_digit(from, [](Digit& own, SavedDigit saved) { own = saved; });
  }

  template <class Copy>
  void for_each_digit(SavedDigit* saved, const Copy& copy) {
    const size_t rows = job_.plan.shape.rows();
    const size_t lanes = passes_.lanes;
    parallel_for(groups_, workers_, [&](size_t group, int /*worker*/) {
      for (size_t i = 0; i < 2 * rows; ++i) {
        Digit* own = digits_of(group, i / 2, i % 2);
        SavedDigit* other = saved + (2 * rows * group + i) * lanes;
        for (size_t lane = 0; lane < lanes; ++lane) copy(own[lane], other[lane]);
      }
    });
  }

  // In all the lanes.
  [[nodiscard]] Digit* digits_of(size_t group, size_t row, size_t word) const {
    constexpr bool in_parts = sizeof(Digit) == sizeof(typename System::Scalar);
    const size_t point = (group * System::primes + (in_parts ? 0 : word)) * job_.column_pitch + row;
    return reinterpret_cast<Digit*>(static_cast<std::byte*>(job_.data) + point * point_bytes_ +
                                    (in_parts ? word * point_bytes_ / 2 : 0));
  }

  [[nodiscard]] Strip strip(size_t index) const {
    return {static_cast<uint32_t>(groups_ * index / strips_),
            static_cast<uint32_t>(groups_ * (index + 1) / strips_)};
  }

  [[nodiscard]] auto digits() const {
    return [this](uint32_t row, uint32_t word) -> Digit& {
      const uint32_t lane = word / 2 >> std::countr_zero(groups_);
      return digits_of(word / 2 - lane * groups_, row, word % 2)[passes_.digit_slot(static_cast<int>(lane))];
    };
  }

  const CpuPasses<System>& passes_;
  int workers_;
  uint32_t groups_;
  uint32_t strips_;
  size_t point_bytes_;
  size_t scratch_bytes_;
  size_t carry_bytes_;
  CpuJob<System> job_{};
  Buffer<std::byte> memory_;
  std::byte* work_;
  Buffer<std::byte> operands_;
  Buffer<SavedDigit> slots_;
  Buffer<SavedDigit> before_run_;
  std::vector<Roundoff> roundoffs_;  // By strip.
};

AnyCpuPasses passes_of(Isa set, mersenne::Engine engine) {
  return engine == mersenne::Engine::exact ? MODULI_DISPATCH(set, exact_passes())
                                           : MODULI_DISPATCH(set, double_passes());
}

}  // namespace

LengthRules cpu_rules(Isa set, mersenne::Engine engine) {
  return std::visit(
      [&]<class System>(const CpuPasses<System>* passes) {
        LengthRules rules{
            engine, System::primes, 0, shortest_line(passes->lanes), first_exponent(set, engine), 1.03};
        if (engine == mersenne::Engine::doubles) rules.odd_parts = odd_parts_of_doubles;
        if constexpr (requires { System::prime_bits; }) rules.prime_bits = System::prime_bits;
        return rules;
      },
      passes_of(set, engine));
}

std::unique_ptr<MersenneEngine> cpu_engine(uint32_t exponent, const Modulated& length, Isa set,
                                           int thread_count) {
  return std::visit(
      [&]<class System>(const CpuPasses<System>* passes) -> std::unique_ptr<MersenneEngine> {
        return std::make_unique<CpuEngine<System>>(exponent, length, *passes, thread_count);
      },
      passes_of(set, length.engine));
}

}  // namespace moduli::detail::weighted
