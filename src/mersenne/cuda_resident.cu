// A transform that one block of a GPU can hold. Between runs the residue is on the host, so that only a run
// needs the GPU, and many threads' runs can share a launch.
#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include "mersenne/cuda_resident.cuh"
#include "mersenne/cuda_shuttles.hpp"
#include "platform/streams.hpp"

namespace moduli::detail::weighted::cuda {
namespace {

using std::size_t;

// A run of fewer steps takes about as long as its launch.
constexpr size_t lengthy_steps = 16;

void launch(std::byte* hold, size_t blocks, size_t shared_bytes, cudaStream_t stream) {
  detail::cuda::Launch{blocks, most_threads<Doubles>, stream, false, shared_bytes}(run_resident, hold);
}

// They are never destroyed, since CUDA may end first.
Shuttles& shuttles_of(const Gpu& gpu) {
  static std::mutex mutex;
  static std::map<int, Shuttles*> all;
  const std::lock_guard lock(mutex);
  Shuttles*& found = all[gpu.device.index];
  if (found == nullptr) {
    gpu.allow_all_shared_memory(run_resident);
    found = new Shuttles(launch);
  }
  return *found;
}

class ResidentEngine final : public MersenneEngine {
 public:
  ResidentEngine(uint32_t exponent, const Gpu& gpu, const Residence& residence)
      : MersenneEngine(exponent, {2 * residence.shape.points(), mersenne::Engine::doubles}, gpu.device),
        shuttles_(shuttles_of(gpu)),
        shared_bytes_(residence.shared_bytes()),
        parcel_(returned_bytes() + longest_run * sizeof(ResidentStep)),
        before_run_(words()) {
    Plan<Doubles>& plan =
        (new (parcel_.data()) Order{outline_plan<Doubles>(exponent, residence.shape, 1)})->plan;
    std::ranges::fill(residue(), 0.0F);
    const Buffer<std::byte> tables = host_tables(plan, {});
    tables_ = allocate(tables.size());
    table_bytes_ = place_tables(plan, 1, tables_.get());
    shuttles_.errands().copy(tables_.get(), tables.data(), tables.size());
    shuttles_.errands().finish(false);
  }

  void set(std::span<const std::uint64_t> limbs) override {
    limbs_to_digits(limbs, plan().sizes, plan().shape.rows(), digits());
  }

  void get(std::span<std::uint64_t> limbs) const override {
    digits_to_limbs(digits(), plan().sizes, plan().shape.rows(), limbs);
  }

  void run(std::span<const Step> steps) override {
    std::ranges::copy(residue(), before_run_.begin());
    std::ranges::transform(steps, script(), [&](const Step& step) {
      return ResidentStep{{product_of(step), operand(step.by), operand(step.minus)}, finish_of(plan(), step)};
    });
    order().roundoff = 0;
    send(steps.size());
  }

  [[nodiscard]] double roundoff() const override { return order().roundoff; }
  void undo() override { std::ranges::copy(before_run_, residue().begin()); }

  void keep(int index) override {
    *script() = {{Product::keep, operand(index), nullptr}};
    send(1);
  }

  void save(int slot) override { std::ranges::copy(residue(), &slots_[size_t{words()} * slot]); }
  void load(int slot) override { std::copy_n(&slots_[size_t{words()} * slot], words(), residue().begin()); }

  /// The slots count too, though they are on the host.
  [[nodiscard]] size_t bytes(Room room) const override {
    return table_bytes_ + room.operands * operand_bytes() + room.slots * words() * sizeof(float);
  }

  void reserve(Room room) override {
    operands_ = nullptr;
    if (room.operands != 0) operands_ = allocate(room.operands * operand_bytes());
    slots_.resize(room.slots * words());
  }

 private:
  [[nodiscard]] size_t returned_bytes() const { return sizeof(Order) + words() * sizeof(float); }
  [[nodiscard]] Order& order() const { return *reinterpret_cast<Order*>(parcel_.data()); }
  [[nodiscard]] const Plan<Doubles>& plan() const { return order().plan; }
  [[nodiscard]] std::span<float> residue() const { return {reinterpret_cast<float*>(&order() + 1), words()}; }
  [[nodiscard]] ResidentStep* script() const {
    return reinterpret_cast<ResidentStep*>(parcel_.data() + returned_bytes());
  }
  [[nodiscard]] RestingDigits<Doubles> digits() const {
    return {residue().data(), plan().shape.points(), plan().shape.columns()};
  }

  [[nodiscard]] size_t operand_bytes() const {
    return operand_points<Doubles>(plan().shape) * sizeof(RealPoint);
  }
  [[nodiscard]] RealPoint* operand(int index) const {
    return index == Step::none ? nullptr
                               : reinterpret_cast<RealPoint*>(operands_.get() + index * operand_bytes());
  }

  // From a pool, since cudaFree would wait for every other thread's kernels.
  [[nodiscard]] std::shared_ptr<std::byte> allocate(size_t bytes) const {
    auto memory = stream_allocate(bytes, device(), shuttles_.errands().stream());
    synchronize(device(), shuttles_.errands().stream());
    return memory;
  }

  void send(size_t steps) {
    const DeviceScope scope(device());
    order().steps = static_cast<uint32_t>(steps);
    shuttles_.send({{parcel_.data(), returned_bytes() + steps * sizeof(ResidentStep)},
                    returned_bytes(),
                    shared_bytes_,
                    steps < lengthy_steps});
  }

  Shuttles& shuttles_;
  size_t shared_bytes_;
  Buffer<std::byte> parcel_;
  std::vector<float> before_run_;
  std::vector<float> slots_;
  size_t table_bytes_;
  std::shared_ptr<std::byte> tables_;
  std::shared_ptr<std::byte> operands_;
};

}  // namespace

std::unique_ptr<MersenneEngine> resident_engine(uint32_t exponent, const Gpu& gpu,
                                                const Residence& residence) {
  return std::make_unique<ResidentEngine>(exponent, gpu, residence);
}

}  // namespace moduli::detail::weighted::cuda
