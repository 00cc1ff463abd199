// A transform that spans many blocks of a GPU: its memory and its launches.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <memory>

#include "mersenne/cuda.hpp"
#include "mersenne/cuda_lines.cuh"
#include "mersenne/cuda_queue.hpp"
#include "platform/memory.hpp"

namespace moduli::detail::weighted::cuda {

template <class System>
class CudaEngine final : public MersenneEngine {
  using Pt = PointOf<System>;
  using Digit = typename System::SavedDigit;
  using Task = ColumnTask<System>;
  using size_t = std::size_t;

  // Squarings in one graph. Even, so that each replay starts with the same parity.
  static constexpr int graph_squarings = 16;

  // A run of so many steps takes long enough to sleep through.
  static constexpr size_t sleepy_steps = 256;

 public:
  using ColumnKernel = void (*)(Job<System>, Task);

  /// The device must be current.
  CudaEngine(uint32_t exponent, const Modulated& length, const Gpu& gpu, const Geometry& geometry,
             ColumnKernel column_kernel)
      : MersenneEngine(exponent, {length.length.words, length.engine}, gpu.device),
        geometry_(geometry),
        column_kernel_(column_kernel),
        crowded_(gpu.crowded),
        data_(size_t{System::primes} * geometry.shape.points(), gpu.device),
        digits_(is_exact<System> ? 0 : size_t{2} * words(), gpu.device),
        carries_(size_t{geometry.tiles()} * geometry.shape.rows(), gpu.device),
        script_(1, gpu.device) {
    line_kernel_ =
        line_kernels(std::make_index_sequence<9>()).at(std::countr_zero(geometry.shape.line.points / 16));
    gpu.allow_all_shared_memory(line_kernel_);
    gpu.allow_all_shared_memory(column_kernel);
    early_ = detail::cuda::has_hopper_code(column_kernel);
    job_ = {outline_plan<System>(exponent, geometry.shape, 1), data_.data(), script_.data(), carries_.data(),
            geometry.tile_shift};
    residue_ = is_exact<System> ? reinterpret_cast<Digit*>(data_.data()) : digits_.data();
    before_run_ = is_exact<System> ? residue_ : residue_ + words();

    const Buffer<std::byte> tables = host_tables(job_.plan, length.primes);
    tables_ = DeviceArray<std::byte>(tables.size(), device());
    place_tables(job_.plan, 1, tables_.data());
    queue_.copy(tables_.data(), tables.data(), tables.size());
    check(cudaMemsetAsync(residue_, 0, words() * sizeof(Digit), queue_.stream()));
    finish();
  }

  void set(std::span<const std::uint64_t> limbs) override {
    const DeviceScope scope(device());
    const Buffer<Digit> host(words());
    limbs_to_digits(limbs, job_.plan.sizes, geometry_.shape.rows(), digits(host));
    queue_.copy(residue_, host.data(), words());
    finish();
  }

  void get(std::span<std::uint64_t> limbs) const override {
    const DeviceScope scope(device());
    const Buffer<Digit> host(words());
    queue_.copy(host.data(), residue_, words());
    finish();
    digits_to_limbs(digits(host), job_.plan.sizes, geometry_.shape.rows(), limbs);
  }

  void run(std::span<const Step> steps) override {
    const DeviceScope scope(device());
    send_script(steps);
    // Step i tags its carries with the parity of i + 1.
    check(cudaMemsetAsync(job_.carries, 0, carries_.size() * sizeof(std::int64_t), queue_.stream()));
    std::swap(residue_, before_run_);
    launch_columns({.entering = before_run_});
    const auto squares = [](const Step& step) { return step.by == Step::none; };
    for (size_t i = 0; i < steps.size();) {
      if (i % 2 == 0 && i + graph_squarings < steps.size() &&
          std::ranges::all_of(steps.subspan(i, graph_squarings), squares)) {
        check(cudaGraphLaunch(graph(), queue_.stream()));
        i += graph_squarings;
      } else {
        const Step& step = steps[i++];
        launch_step(step,
                    {.resting = i == steps.size() ? residue_ : nullptr, .parity = static_cast<int>(i % 2)});
      }
    }
    queue_.finish(crowded_ || steps.size() >= sleepy_steps);
  }

  [[nodiscard]] double roundoff() const override {
    if constexpr (is_exact<System>) return 0;
    const DeviceScope scope(device());
    queue_.copy(&host_script_->roundoff, &job_.script->roundoff, 1);
    queue_.finish(false);
    return host_script_->roundoff;
  }

  void undo() override { std::swap(residue_, before_run_); }

  void keep(int index) override {
    const DeviceScope scope(device());
    // The column kernel advances the script, which must stay within its list.
    check(cudaMemsetAsync(&job_.script->next, 0, sizeof(uint32_t), queue_.stream()));
    launch_columns({.entering = residue_});
    launch_middle<Direction::forward>();
    launch_lines(Product::keep, {.by = index});
  }

  void save(int slot) override {
    const DeviceScope scope(device());
    queue_.copy(slots_.data() + size_t{words()} * slot, residue_, words());
  }

  void load(int slot) override {
    const DeviceScope scope(device());
    queue_.copy(residue_, slots_.data() + size_t{words()} * slot, words());
  }

  [[nodiscard]] size_t bytes(Room room) const override {
    return (data_.size() + room.operands * operand_points<System>(geometry_.shape)) * sizeof(Pt) +
           (digits_.size() + size_t{words()} * room.slots) * sizeof(Digit) + tables_.size() + sizeof(Script) +
           carries_.size() * sizeof(std::int64_t);
  }

  void reserve(Room room) override {
    operands_ = {};
    slots_ = {};
    operands_ = DeviceArray<Pt>(room.operands * operand_points<System>(geometry_.shape), device());
    slots_ = DeviceArray<Digit>(size_t{words()} * room.slots, device());
  }

 private:
  template <size_t... Doublings>
  static auto line_kernels(std::index_sequence<Doublings...> /*from 16 points*/) {
    return std::array{multiply_lines<System, 16U << Doublings>...};
  }

  void finish() const { queue_.finish(crowded_); }

  void send_script(std::span<const Step> steps) {
    host_script_->roundoff = 0;
    std::ranges::transform(steps, host_script_->list,
                           [&](const Step& step) { return finish_of(job_.plan, step); });
    queue_.copy(reinterpret_cast<std::byte*>(job_.script), reinterpret_cast<std::byte*>(host_script_.get()),
                offsetof(Script, list) + (steps.size() + 1) * sizeof(Finish));
  }

  [[nodiscard]] Pt* operand(int index) const {
    return index == Step::none ? nullptr : operands_.data() + index * operand_points<System>(geometry_.shape);
  }

  [[nodiscard]] RestingDigits<System> digits(const Buffer<Digit>& host) const {
    return {host.data(), geometry_.shape.points(), geometry_.shape.columns()};
  }

  template <class Kernel, class... Arguments>
  void launch(Kernel kernel, dim3 grid, dim3 block, size_t shared_bytes, Arguments... arguments) const {
    cudaLaunchAttribute attributes[3] = {};
    cudaLaunchConfig_t config =
        detail::cuda::Launch{0, 0, queue_.stream(), early_, shared_bytes}.configuration(attributes);
    config.gridDim = grid;
    config.blockDim = block;
    check(cudaLaunchKernelEx(&config, kernel, job_, arguments...));
  }

  void launch_columns(const Task& task) const {
    launch(column_kernel_, geometry_.tiles() + 1, {geometry_.column_threads, System::primes},
           tile_bytes<System>(geometry_.shape.rows(), geometry_.tile_shift), task);
  }

  template <Direction D>
  void launch_middle() const {
    const Shape& shape = geometry_.shape;
    constexpr uint32_t threads = 256;
    for (int i = 0; i < shape.middle.count; ++i) {
      launch(middle_stage<System, D>, {shape.points() / 8 / threads, System::primes}, threads, 0,
             D == Direction::forward ? i : shape.middle.count - 1 - i);
    }
  }

  void launch_lines(Product product, const Step& step) const {
    const uint32_t points = geometry_.shape.line.points;
    launch(line_kernel_, {geometry_.shape.pairs(), System::primes}, line_threads<System>(points),
           line_bytes<System>(points), LineTask<Pt>{product, operand(step.by), operand(step.minus)});
  }

  void launch_step(const Step& step, const Task& task) const {
    launch_middle<Direction::forward>();
    launch_lines(product_of(step), step);
    launch_middle<Direction::inverse>();
    launch_columns(task);
  }

  cudaGraphExec_t graph() {
    if (graph_) return graph_.get();
    check(cudaStreamBeginCapture(queue_.stream(), cudaStreamCaptureModeThreadLocal));
    for (int i = 1; i <= graph_squarings; ++i) launch_step({}, {.parity = i % 2});
    cudaGraph_t captured = nullptr;
    check(cudaStreamEndCapture(queue_.stream(), &captured));
    const Owned<cudaGraph_t, cudaGraphDestroy> recording(captured);
    cudaGraphExec_t ready = nullptr;
    check(cudaGraphInstantiate(&ready, captured));
    graph_.reset(ready);
    return ready;
  }

  void (*line_kernel_)(Job<System>, LineTask<Pt>) = nullptr;
  Geometry geometry_;
  ColumnKernel column_kernel_;
  bool crowded_;
  bool early_;
  Job<System> job_;
  DeviceArray<Pt> data_;
  DeviceArray<Digit> digits_;  // A run on doubles goes from one half to the other, so it can be undone.
  Digit* residue_;
  Digit* before_run_;
  DeviceArray<std::int64_t> carries_;
  DeviceArray<std::byte> tables_;
  DeviceArray<Script> script_;
  std::unique_ptr<Script> host_script_ = std::make_unique<Script>();
  DeviceArray<Pt> operands_;
  DeviceArray<Digit> slots_;
  Queue queue_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> graph_;
};

}  // namespace moduli::detail::weighted::cuda
