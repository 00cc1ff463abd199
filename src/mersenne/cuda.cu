// The weighted transform on a GPU: its shape, its memory and its launches.
#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <memory>
#include <vector>

#include "mersenne/cuda_columns.cuh"
#include "mersenne/cuda_lines.cuh"
#include "mersenne/engine.hpp"
#include "mersenne/limbs.hpp"
#include "platform/cuda.hpp"
#include "platform/memory.hpp"

namespace moduli::detail::weighted {
namespace cuda {
namespace {

using std::size_t;

// Squarings in one graph. Even, so that each replay starts with the same parity.
constexpr int graph_squarings = 16;

// By Product.
constexpr std::array line_kernels = {multiply_lines<Product::square>, multiply_lines<Product::keep>,
                                     multiply_lines<Product::multiply>};

constexpr size_t tile_bytes(uint32_t rows, uint32_t shift) {
  return padded(rows << shift, shift) * primes * sizeof(Pt);
}
constexpr size_t line_bytes(uint32_t points) { return padded(points, 0) * sizeof(TwoPoints); }

struct Geometry {
  Shape shape;
  uint32_t tile_shift;
  uint32_t column_threads;  // For each prime.
  uint32_t line_threads;

  [[nodiscard]] uint32_t tiles() const { return shape.columns() >> tile_shift; }
};

struct Gpu {
  size_t block_bytes;  // Of shared memory.
  uint32_t multiprocessors;
};

// Lines a few times as long as columns. Past these limits one block fills a multiprocessor, which then idles
// at every barrier, and a middle stage costs less.
Shape choose_shape(uint32_t points, const Gpu& gpu) {
  constexpr uint32_t most_rows = 1024;
  constexpr uint32_t longest_line = 4096;
  for (uint32_t lines_per_row = 1;; lines_per_row *= 8) {
    uint32_t line = cuda_rules(mersenne::Engine::exact).shortest_line;
    uint32_t rows = points / lines_per_row / line;
    for (; 2 * rows >= line && rows >= 32 && rows % 16 == 0; line *= 2, rows /= 2) {
      if (line == longest_line || line_bytes(2 * line) > gpu.block_bytes) break;
    }
    if (rows <= most_rows && tile_bytes(rows, 2) <= gpu.block_bytes) {
      return make_shape(rows, lines_per_row, line);
    }
  }
}

Geometry choose_geometry(uint32_t points, const Gpu& gpu) {
  Geometry geometry{.shape = choose_shape(points, gpu)};
  const uint32_t rows = geometry.shape.rows();
  // Eight columns move memory better than four, given enough tiles and room for two. Cells must fill warps.
  const bool wide =
      geometry.shape.columns() / 4 > gpu.multiprocessors && 2 * tile_bytes(rows, 3) <= gpu.block_bytes;
  geometry.tile_shift = wide || rows % 16 != 0 ? 3 : 2;
  // The blocks on a multiprocessor share the threads that its registers allow, up to one for each cell.
  const auto fitting = static_cast<uint32_t>(gpu.block_bytes / tile_bytes(rows, geometry.tile_shift));
  const uint32_t blocks =
      std::min({std::bit_floor(fitting), std::bit_ceil(geometry.tiles() / gpu.multiprocessors + 1), 4U});
  const uint32_t cells = rows << (geometry.tile_shift - 1);
  geometry.column_threads = std::min(most_threads / primes / blocks, (cells / primes + 31) / 32 * 32);
  geometry.line_threads = std::clamp(geometry.shape.line.points / leaf_radix, 32U, 256U);
  return geometry;
}

template <auto Destroy>
struct Destroyer {
  void operator()(auto* handle) const { Destroy(handle); }
};
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

class CudaEngine final : public MersenneEngine {
 public:
  CudaEngine(uint32_t exponent, const Modulated& length, Device device)
      : MersenneEngine(exponent, {length.length.words, length.engine}, device) {
    const DeviceScope scope(device);
    const int shared_bytes = attribute(device, cudaDevAttrMaxSharedMemoryPerBlockOptin);
    geometry_ = choose_geometry(length.length.words / 2,
                                {static_cast<size_t>(shared_bytes),
                                 static_cast<uint32_t>(attribute(device, cudaDevAttrMultiProcessorCount))});
    for (const auto kernel : line_kernels) {
      check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
    }
    check(cudaFuncSetAttribute(carry_columns, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));

    const Shape& shape = geometry_.shape;
    job_.plan = outline_plan<Primes31>(exponent, shape, 1);
    job_.tile_shift = geometry_.tile_shift;
    data_ = DeviceArray<Pt>(size_t{primes} * shape.points(), device);
    carries_ = DeviceArray<std::int64_t>(size_t{geometry_.tiles()} * shape.rows(), device);
    script_ = DeviceArray<Script>(1, device);
    job_.data = data_.data();
    job_.script = script_.data();
    job_.carries = carries_.data();

    const Buffer<std::byte> tables(place_tables(job_.plan, 1, nullptr));
    place_tables(job_.plan, 1, tables.data());
    fill_tables(job_.plan, 1, length.primes);
    tables_ = DeviceArray<std::byte>({tables.data(), tables.size()}, device);
    place_tables(job_.plan, 1, tables_.data());

    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    stream_.reset(stream);
    check(cudaMemsetAsync(job_.data, 0, data_.size() * sizeof(Pt), stream));
    check(cudaStreamSynchronize(stream));
  }

  void set(std::span<const std::uint64_t> limbs) override {
    const DeviceScope scope(device());
    const Buffer<std::int64_t> host(job_.plan.sizes.words);
    limbs_to_digits(limbs, job_.plan.sizes, geometry_.shape.rows(), digits(host));
    copy_digits(job_.data, host.data());
    finish();
  }

  void get(std::span<std::uint64_t> limbs) const override {
    const DeviceScope scope(device());
    const Buffer<std::int64_t> host(job_.plan.sizes.words);
    copy_digits(host.data(), job_.data);
    finish();
    digits_to_limbs(digits(host), job_.plan.sizes, geometry_.shape.rows(), limbs);
  }

  void run(std::span<const Step> steps) override {
    const DeviceScope scope(device());
    send_script(steps);
    // Step i tags its carries with the parity of i + 1.
    check(cudaMemsetAsync(job_.carries, 0, carries_.size() * sizeof(std::int64_t), stream_.get()));
    launch_columns({.entering = true});
    const auto squares = [](const Step& step) { return step.by == Step::none; };
    for (size_t i = 0; i < steps.size();) {
      if (i % 2 == 0 && i + graph_squarings < steps.size() &&
          std::ranges::all_of(steps.subspan(i, graph_squarings), squares)) {
        check(cudaGraphLaunch(graph(), stream_.get()));
        i += graph_squarings;
      } else {
        const Step& step = steps[i++];
        launch_step(step, {.resting = i == steps.size(), .parity = static_cast<int>(i % 2)});
      }
    }
    finish();
  }

  void keep(int index) override {
    const DeviceScope scope(device());
    launch_columns({.entering = true});
    launch_middle<Direction::forward>();
    launch_lines(Product::keep, {.by = index});
  }

  void save(int slot) override {
    const DeviceScope scope(device());
    copy_digits(slots_.data() + size_t{words()} * slot, job_.data);
  }

  void load(int slot) override {
    const DeviceScope scope(device());
    copy_digits(job_.data, slots_.data() + size_t{words()} * slot);
  }

  [[nodiscard]] size_t bytes(Room room) const override {
    return (data_.size() + room.operands * operand_points()) * sizeof(Pt) + tables_.size() + sizeof(Script) +
           (carries_.size() + size_t{words()} * room.slots) * sizeof(std::int64_t);
  }

  void reserve(Room room) override {
    operands_ = {};
    slots_ = {};
    operands_ = DeviceArray<Pt>(room.operands * operand_points(), device());
    slots_ = DeviceArray<std::int64_t>(size_t{words()} * room.slots, device());
  }

 private:
  void finish() const { check(cudaStreamSynchronize(stream_.get())); }

  void copy_digits(void* to, const void* from) const {
    check(cudaMemcpyAsync(to, from, words() * sizeof(std::int64_t), cudaMemcpyDefault, stream_.get()));
  }

  void send_script(std::span<const Step> steps) {
    for (size_t i = 0; i < steps.size(); ++i) {
      const Step& step = steps[i];
      host_script_->list[i] = {
          place_addend(job_.plan.sizes, geometry_.shape.rows(), step.addend, step.addend_bit),
          step.tripled ? tripling : on_the_way_out};
    }
    check(cudaMemcpyAsync(job_.script, host_script_.get(),
                          offsetof(Script, list) + steps.size() * sizeof(Finish), cudaMemcpyHostToDevice,
                          stream_.get()));
  }

  [[nodiscard]] size_t operand_points() const {
    return size_t{2} * primes * geometry_.shape.pairs() * geometry_.shape.line.points;
  }
  [[nodiscard]] Pt* operand(int index) const {
    return index == Step::none ? nullptr : operands_.data() + index * operand_points();
  }

  struct Digits {
    std::int64_t* planes;
    size_t points, columns;
    std::int64_t& operator()(uint32_t row, uint32_t word) const {
      return planes[word % 2 * points + row * columns + word / 2];
    }
  };
  [[nodiscard]] Digits digits(const Buffer<std::int64_t>& host) const {
    return {host.data(), geometry_.shape.points(), geometry_.shape.columns()};
  }

  template <class Kernel, class... Arguments>
  void launch(Kernel kernel, dim3 grid, dim3 block, size_t shared_bytes, Arguments... arguments) const {
    const cudaLaunchConfig_t config{grid, block, shared_bytes, stream_.get()};
    check(cudaLaunchKernelEx(&config, kernel, job_, arguments...));
  }

  void launch_columns(const ColumnTask& task) const {
    launch(carry_columns, geometry_.tiles() + 1, {geometry_.column_threads, primes},
           tile_bytes(geometry_.shape.rows(), geometry_.tile_shift), task);
  }

  template <Direction D>
  void launch_middle() const {
    const Shape& shape = geometry_.shape;
    constexpr uint32_t threads = 256;
    for (int i = 0; i < shape.middle.count; ++i) {
      launch(middle_stage<D>, {shape.points() / 8 / threads, primes}, threads, 0,
             D == Direction::forward ? i : shape.middle.count - 1 - i);
    }
  }

  void launch_lines(Product product, const Step& step) const {
    launch(line_kernels.at(static_cast<size_t>(product)), {geometry_.shape.pairs(), primes},
           geometry_.line_threads, line_bytes(geometry_.shape.line.points), operand(step.by),
           operand(step.minus));
  }

  void launch_step(const Step& step, const ColumnTask& task) const {
    launch_middle<Direction::forward>();
    launch_lines(step.by == Step::none ? Product::square : Product::multiply, step);
    launch_middle<Direction::inverse>();
    launch_columns(task);
  }

  cudaGraphExec_t graph() {
    if (graph_) return graph_.get();
    check(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeThreadLocal));
    for (int i = 1; i <= graph_squarings; ++i) launch_step({}, {.parity = i % 2});
    cudaGraph_t captured = nullptr;
    check(cudaStreamEndCapture(stream_.get(), &captured));
    const Owned<cudaGraph_t, cudaGraphDestroy> recording(captured);
    cudaGraphExec_t ready = nullptr;
    check(cudaGraphInstantiate(&ready, captured));
    graph_.reset(ready);
    return ready;
  }

  Geometry geometry_;
  Job job_;
  DeviceArray<Pt> data_;
  DeviceArray<std::int64_t> carries_;
  DeviceArray<std::byte> tables_;
  DeviceArray<Script> script_;
  std::unique_ptr<Script> host_script_ = std::make_unique<Script>();
  DeviceArray<Pt> operands_;
  DeviceArray<std::int64_t> slots_;
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> graph_;
};

}  // namespace
}  // namespace cuda

mersenne::Engine quickest_cuda_engine(Device /*device*/) { return mersenne::Engine::exact; }

std::unique_ptr<MersenneEngine> cuda_engine(std::uint32_t exponent, const Modulated& length, Device device) {
  return std::make_unique<cuda::CudaEngine>(exponent, length, device);
}

}  // namespace moduli::detail::weighted
