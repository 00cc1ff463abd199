// A transform on one GPU: splits the levels into passes, and queues them.
#pragma once

#include <bit>
#include <optional>
#include <vector>

#include "moduli/core/modulus.hpp"
#include "ntt/cuda/column_pass.cuh"
#include "ntt/cuda/reversal.cuh"
#include "ntt/cuda/tables.cuh"
#include "ntt/spans.hpp"
#include "platform/streams.hpp"

namespace moduli::detail::cuda {

/// For lengths from 2. Make it with its GPU current.
template <class A>
class Transform final : public GpuNtt<typename A::Lane> {
 public:
  using T = typename A::Lane;

  Transform(const NttSpec<T>& spec, Device device, const SetUpStream& set_up = {})
      : device_(device),
        length_(spec.length),
        levels_(std::countr_zero(spec.length)),
        natural_(spec.order == Order::natural),
        row_kernel_(levels_ >= tile_levels ? row_kernel<A, true> : row_kernel<A, false>),
        hopper_(has_hopper_code(row_kernel_)),
        prime_(spec.prime),
        plain_(field_dividing_by(1)),
        product_(field_dividing_by(prime_.pow(A::product_divisor(spec.prime), -1))),
        down_(plain_.arithmetic, spec.root, spec.shift, levels_, device, set_up.get()),
        up_(plain_.arithmetic, prime_.pow(spec.root, -1), prime_.pow(spec.shift, -1), levels_, device,
            set_up.get()) {
    check(cudaFuncSetAttribute(row_kernel_, cudaFuncAttributeMaxDynamicSharedMemorySize, tile_bytes<T>));
    row_levels_ = choose_row_levels();
    set_up.finish();
  }

  void forward(T* values, std::size_t rows, Stream stream) const override {
    const DeviceScope scope(device_);
    Queue queue{rows * length_, stream};
    descend(queue, values, values, natural_ && !needs_reversal());
    if (needs_reversal()) reverse(queue, values);
  }

  void inverse(T* values, std::size_t rows, Stream stream) const override {
    const DeviceScope scope(device_);
    Queue queue{rows * length_, stream};
    if (needs_reversal()) reverse(queue, values);
    RowPass<A> pass = row_pass(plain_, values, values);
    pass.goes_up = true;
    pass.natural = natural_ && !needs_reversal();
    run(queue, pass);
    ascend_columns(queue, plain_, values);
  }

  void square(T* values, std::size_t rows, Stream stream) const override {
    const DeviceScope scope(device_);
    multiply_transformed({rows * length_, stream}, values, nullptr, 0);
  }

  void multiply(T* values, std::size_t rows, const T* others, std::size_t other_rows, Workspace workspace,
                Stream stream) const override {
    const DeviceScope scope(device_);
    const std::size_t size = rows * length_;
    const std::size_t other_size = other_rows * length_;
    const bool whole = overlap(DeviceSpan(values, size), DeviceSpan(others, other_size));
    const std::size_t wanted = whole ? other_size : std::min(other_size, std::max(length_, scratch_words));
    const Scratch scratch(workspace, wanted * sizeof(T), device_, stream);
    const DeviceSpan<T> factors = scratch.as<T>();
    const std::size_t share = factors.size() / length_ * length_;
    for (std::size_t start = 0; start < other_size; start += share) {
      Queue queue{std::min(share, other_size - start), stream};
      descend(queue, others + start, factors.data(), false);
      if (other_rows == 1) queue.size = size;
      multiply_transformed(queue, values + start, factors.data(), other_rows == 1 ? length_ - 1 : SIZE_MAX);
    }
  }

 private:
  /// The scratch that multiply takes for itself: enough rows to keep the whole GPU busy for a while.
  static constexpr std::size_t scratch_words = (std::size_t{128} << 20) / sizeof(T);

  /// The passes over one array. Each starts where the last one ended, on values that the L2 cache still has.
  struct Queue {
    std::size_t size;
    Stream stream;
    bool backwards = true;

    bool turn() { return backwards = !backwards; }
  };

  [[nodiscard]] Field<A> field_dividing_by(T divisor) const {
    const A arithmetic(prime_.value());
    const T scale = prime_.pow(prime_.mul(divisor, length_), -1);
    return {arithmetic, T(~T{0} << (bit_length(prime_.value()) - 1) << 1), arithmetic.prepare(scale)};
  }

  [[nodiscard]] Launch row_launch(std::size_t size, int levels, Stream stream) const {
    return {(size + tile_size - 1) / tile_size,    tile_threads, stream, hopper_, tile_bytes<T>,
            1 << std::max(levels - tile_levels, 0)};
  }

  [[nodiscard]] bool rows_can_take(int levels) const {
    if (levels <= tile_levels) return true;
    if (!hopper_ || levels > max_row_levels) return false;
    check(cudaFuncSetAttribute(row_kernel_, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    Launch launch = row_launch(std::size_t{1} << max_row_levels, tile_levels, nullptr);
    cudaLaunchAttribute attributes[3] = {};
    const cudaLaunchConfig_t config = launch.configuration(attributes);
    int most_blocks = 0;
    check(cudaOccupancyMaxPotentialClusterSize(&most_blocks, row_kernel_, &config));
    return most_blocks >= 1 << (levels - tile_levels);
  }

  /// For the fewest passes. Only the outermost may have a short round.
  [[nodiscard]] int choose_row_levels() const {
    if (rows_can_take(levels_)) return levels_;
    const auto column_passes = [&](int row_levels) {
      return (levels_ - row_levels + max_column_levels - 1) / max_column_levels;
    };
    const bool saves_a_pass =
        levels_ > max_row_levels && column_passes(max_row_levels) < column_passes(tile_levels);
    return saves_a_pass && rows_can_take(max_row_levels) ? max_row_levels : tile_levels;
  }

  [[nodiscard]] bool needs_reversal() const { return natural_ && levels_ > tile_levels; }

  [[nodiscard]] RowPass<A> row_pass(const Field<A>& field, const T* in, T* out) const {
    return {.field = field,
            .in = in,
            .out = out,
            .down = down_.for_rows(),
            .up = up_.for_rows(),
            .index_mask = static_cast<unsigned>(length_ - 1),
            .levels = row_levels_,
            .outermost = row_levels_ == levels_};
  }

  void run(Queue& queue, RowPass<A> pass) const {
    pass.size = queue.size;
    pass.backwards = queue.turn();
    row_launch(queue.size, row_levels_, queue.stream)(row_kernel_, pass);
  }

  template <bool Inverse>
  void run_columns(Queue& queue, const Field<A>& field, const T* in, T* out, int low_bit) const {
    using Pass = ColumnPass<A>;
    const Tables<T>& tables = Inverse ? up_ : down_;
    const int round = low_bit / round_levels;
    const int levels = std::min(levels_ - low_bit, max_column_levels);
    const Pass pass{.field = field,
                    .in = in,
                    .out = out,
                    .lower_twiddles = tables.of_round(round),
                    .upper_twiddles = tables.of_round(round + 1),
                    .index_mask = static_cast<unsigned>(length_ - 1),
                    .low_bit = low_bit,
                    .levels = levels,
                    .outermost = low_bit + levels == levels_,
                    .backwards = queue.turn()};
    Launch{queue.size >> Pass::tile_bits, Pass::threads, queue.stream, hopper_}(column_kernel<A, Inverse>,
                                                                                pass);
  }

  /// Returns where the values now are.
  const T* descend_columns(Queue& queue, const T* in, T* out) const {
    int low_bit = row_levels_;
    while (low_bit < levels_) low_bit += max_column_levels;
    while ((low_bit -= max_column_levels) >= row_levels_) {
      run_columns<false>(queue, plain_, std::exchange(in, out), out, low_bit);
    }
    return in;
  }

  void ascend_columns(Queue& queue, const Field<A>& field, T* values) const {
    for (int low_bit = row_levels_; low_bit < levels_; low_bit += max_column_levels) {
      run_columns<true>(queue, field, values, values, low_bit);
    }
  }

  void descend(Queue& queue, const T* in, T* out, bool natural) const {
    RowPass<A> pass = row_pass(plain_, descend_columns(queue, in, out), out);
    pass.goes_down = true;
    pass.natural = natural;
    run(queue, pass);
  }

  void multiply_transformed(Queue queue, T* values, const T* factors, std::size_t factor_mask) const {
    RowPass<A> pass = row_pass(product_, descend_columns(queue, values, values), values);
    pass.goes_down = pass.goes_up = true;
    pass.factors = factors;
    pass.factor_mask = factor_mask;
    run(queue, pass);
    ascend_columns(queue, product_, values);
  }

  void reverse(Queue& queue, T* values) const {
    using Pass = Reversal<T>;
    Launch{queue.size / (Pass::side * Pass::side), Pass::threads, queue.stream, hopper_}(
        reversal_kernel<T>, Pass{values, levels_, queue.turn()});
  }

  Device device_;
  std::size_t length_;
  int levels_;
  int row_levels_ = 0;
  bool natural_;
  void (*row_kernel_)(RowPass<A>);
  bool hopper_;
  Modulus<T> prime_;
  Field<A> plain_;
  Field<A> product_;  // Its scale also undoes the divisor of the arithmetic's product.
  Tables<T> down_;
  Tables<T> up_;
};

/// Rows of one value: the transform only reduces them. This takes the prime 2 as well.
template <class T>
class Pointwise final : public GpuNtt<T> {
 public:
  struct Step {
    Modulus<T> prime;
    T* values;
    const T* factors;  ///< Or null.
    std::size_t factor_mask;

    __device__ void operator()(std::size_t j) const {
      values[j] = prime.mul(values[j], factors != nullptr ? factors[j & factor_mask] : T{1});
    }
  };

  Pointwise(T prime, Device device) : prime_(prime), device_(device) {}

  void forward(T* values, std::size_t rows, Stream stream) const override {
    run(values, rows, nullptr, 0, stream);
  }
  void inverse(T* values, std::size_t rows, Stream stream) const override { forward(values, rows, stream); }
  void square(T* values, std::size_t rows, Stream stream) const override {
    run(values, rows, values, SIZE_MAX, stream);
  }

  void multiply(T* values, std::size_t rows, const T* others, std::size_t other_rows, Workspace workspace,
                Stream stream) const override {
    const std::size_t mask = other_rows == 1 ? 0 : SIZE_MAX;
    if (!overlap(DeviceSpan(values, rows), DeviceSpan(others, other_rows))) {
      return run(values, rows, others, mask, stream);
    }
    const DeviceScope scope(device_);
    const Scratch scratch(workspace, other_rows * sizeof(T), device_, stream);
    T* const copy = scratch.as<T>().data();
    check(cudaMemcpyAsync(copy, others, other_rows * sizeof(T), cudaMemcpyDefault, stream));
    run(values, rows, copy, mask, stream);
  }

 private:
  void run(T* values, std::size_t rows, const T* factors, std::size_t factor_mask, Stream stream) const {
    const DeviceScope scope(device_);
    for_each(rows, Step{prime_, values, factors, factor_mask}, stream);
  }

  Modulus<T> prime_;
  Device device_;
};

/// The transform in the first of the arithmetics that has room for the prime. The last has room for any.
template <class A, class... Others, class T>
std::unique_ptr<const GpuNtt<T>> make_transform(const NttSpec<T>& spec, Device device) {
  if constexpr (sizeof...(Others) > 0) {
    if (bit_length(spec.prime) > A::max_bits) return make_transform<Others...>(spec, device);
  }
  if (spec.length == 1) return std::make_unique<Pointwise<T>>(spec.prime, device);
  const DeviceScope scope(device);
  return std::make_unique<Transform<A>>(spec, device);
}

}  // namespace moduli::detail::cuda
