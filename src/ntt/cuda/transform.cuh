// A transform on one GPU: splits the levels into passes, and queues them.
#pragma once

#include <bit>

#include "moduli/core/modulus.hpp"
#include "ntt/backend.hpp"
#include "ntt/cuda/column_pass.cuh"
#include "ntt/cuda/reversal.cuh"
#include "ntt/cuda/row_pass.cuh"
#include "ntt/cuda/spread_pass.cuh"
#include "ntt/cuda/tables.cuh"

namespace moduli::detail::cuda {

/// Make it with its GPU current.
template <class A>
class Transform final : public GpuNtt<typename A::Lane> {
 public:
  using T = typename A::Lane;
  using Shares = std::span<const Share<GpuNtt<T>>>;

  Transform(const NttSpec<T>& spec, Device device, const SetUpStream& set_up = {})
      : device_(device),
        levels_(std::countr_zero(spec.length)),
        natural_(spec.order == Order::natural),
        hopper_(has_hopper_code(row_kernel_for(levels_))),
        prime_(spec.prime),
        plain_(spec.prime, prime_.pow(spec.length, -1)),
        product_(spec.prime, prime_.mul(A::product_divisor(spec.prime), prime_.pow(spec.length, -1))),
        down_(plain_.arithmetic, spec.root, spec.shift, levels_, device, set_up.get()),
        up_(plain_.arithmetic, prime_.pow(spec.root, -1), prime_.pow(spec.shift, -1), levels_, device,
            set_up.get()) {
    if constexpr (constexpr std::size_t without_asking = 48 << 10; without_asking < tile_bytes<T>) {
      for (const int levels : {1, tile_levels}) {
        check(cudaFuncSetAttribute(row_kernel_for(levels), cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   tile_bytes<T>));
      }
    }
    row_levels_ = choose_row_levels();
    set_up.finish();
  }

  void run(const NttCall<T>& call, Shares shares, Stream stream) const override {
    const DeviceScope scope(device_);
    if (shares.size() == 1) return Queue<1>(*this, call, shares, stream).run();
    for (std::size_t first = 0; first < shares.size(); first += max_shares<A>) {
      const std::size_t count = std::min<std::size_t>(max_shares<A>, shares.size() - first);
      Queue<max_shares<A>>(*this, call, shares.subspan(first, count), stream).run();
    }
  }

 private:
  static constexpr int max_column_levels = 2 * round_levels;
  static constexpr std::size_t most_spread_words = 1 << 17;

  /// The passes of one call. Each starts where the last one ended, on values that the L2 cache still has.
  template <int Count>
  class Queue {
   public:
    Queue(const Transform& plan, const NttCall<T>& call, Shares shares, Stream stream)
        : plan_(plan),
          call_(call),
          shares_(shares.size()),
          stream_(stream),
          bottom_(call.width == 1 ? plan.row_levels_ : 0) {
      pass_.in = call.source;
      pass_.out = call.values;
      pass_.gap = call.gap;
      pass_.row_levels = plan.levels_;
      pass_.goes_down = call.work != NttWork::inverse;
      pass_.goes_up = call.work == NttWork::inverse || is_product(call.work);
      pass_.is_signed = call.source_is_signed;
      pass_.lazy = call.work == NttWork::lazy_forward;
      pass_.tables = plan.down_.layout();
      pass_.twist_scales = pass_.tables.twisted && bottom_ > 0;
      pass_.size = call.rows * call.width << plan.levels_;
      pass_.factors = call.factors;
      pass_.factor_gap = call.factor_pitch - (std::ptrdiff_t{1} << plan.levels_);
      for (unsigned i = 0; i < shares_; ++i) {
        const auto& own = static_cast<const Transform&>(*shares[i].tables);
        pass_.shares[i] = {is_product(call.work) ? own.product_ : own.plain_, own.down_.data(),
                           own.up_.data(), shares[i].offset, shares[i].factor_offset};
      }
    }

    void run() {
      const bool natural = plan_.natural_ && shows_order(call_.work);
      const bool spreads = !HasOwnRounds<A> && call_.width == 1 && plan_.levels_ > spread_levels &&
                           plan_.levels_ <= 2 * spread_levels && pass_.size * shares_ <= most_spread_words;
      pass_.natural = natural && !spreads && bottom_ == plan_.levels_ && bottom_ <= tile_levels;
      const bool reverses = natural && !pass_.natural && plan_.levels_ > 1;
      if (reverses && pass_.goes_up) reverse();
      spreads ? spread() : run_below(plan_.levels_);
      if (reverses && pass_.goes_down) reverse();
    }

   private:
    /// Rounds are paired from the top, so that a short one is never alone unless it is the only one.
    void run_below(int high_bit) {
      if (high_bit == bottom_) {
        if (bottom_ == 0) return;
        pass_.low_bit = 0;
        pass_.levels = bottom_;
        return launch(plan_.row_launch(pass_.size, bottom_, stream_), row_kernel_for<Count>(bottom_), pass_);
      }
      const int low_bit = std::max(bottom_, ((high_bit - 1) / round_levels - 1) * round_levels);
      if (pass_.goes_down) run_columns(column_kernel<A, Count, false>, low_bit, high_bit);
      run_below(low_bit);
      if (pass_.goes_up) run_columns(column_kernel<A, Count, true>, low_bit, high_bit);
    }

    void run_columns(void (*kernel)(Pass<A, Count>), int low_bit, int high_bit) {
      using Shape = ColumnTile<T>;
      pass_.low_bit = low_bit;
      pass_.levels = high_bit - low_bit;
      pass_.columns = pass_.size >> pass_.levels;
      pass_.stride = Divisor::of(call_.width << low_bit);
      Shape::set_steps(pass_);
      const std::size_t tiles = ((pass_.columns - 1) >> Shape::column_bits(pass_.levels)) + 1;
      launch({tiles, Shape::threads, stream_, plan_.hopper_}, kernel, pass_);
    }

    void spread() {
      if constexpr (!HasOwnRounds<A>) {
        constexpr int portable_cluster = 8;
        const int tiles = 1 << (plan_.levels_ - spread_levels);
        const bool clustered = plan_.hopper_ && tiles <= portable_cluster;
        const int last = pass_.goes_up ? 2 : 1;
        for (int phase = pass_.goes_down ? 0 : 1; phase <= last; phase = pass_.last_phase + 1) {
          pass_.first_phase = phase;
          pass_.last_phase = clustered ? last : phase;
          launch(
              {pass_.size >> spread_levels, spread_threads, stream_, plan_.hopper_, 0, clustered ? tiles : 1},
              spread_kernel<A, Count>, pass_);
        }
      }
    }

    void reverse() {
      using Moves = Reversal<T>;
      Moves moves{pass_.in, pass_.out, pass_.gap, plan_.levels_, {}, pass_.size, Divisor::of(call_.width),
                  {}};
      for (unsigned i = 0; i < shares_; ++i) moves.offsets[i] = pass_.shares[i].offset;
      const bool lines = call_.width > 1;
      const std::size_t words = lines ? Moves::threads * Moves::words_a_thread : Moves::side * Moves::side;
      launch({(pass_.size + words - 1) / words, Moves::threads, stream_, plan_.hopper_},
             lines ? line_reversal_kernel<T> : reversal_kernel<T>, moves);
    }

    template <class Arguments>
    void launch(Launch shape, void (*kernel)(Arguments), Arguments& arguments) {
      shape.block_rows = shares_;
      arguments.order = TileOrder::of(shape, std::exchange(backwards_, !backwards_));
      shape(kernel, arguments);
      pass_.in = pass_.out;
    }

    const Transform& plan_;
    const NttCall<T>& call_;
    unsigned shares_;
    Stream stream_;
    int bottom_;  // The levels of the row pass. The columns of a matrix have none.
    bool backwards_ = false;
    Pass<A, Count> pass_;
  };

  template <int Count = 1>
  static auto row_kernel_for(int levels) {
    return levels >= tile_levels ? row_kernel<A, Count, true> : row_kernel<A, Count, false>;
  }

  [[nodiscard]] Launch row_launch(std::size_t size, int levels, Stream stream) const {
    return {(size + tile_size - 1) / tile_size,    tile_threads, stream, hopper_, tile_bytes<T>,
            1 << std::max(levels - tile_levels, 0)};
  }

  [[nodiscard]] bool rows_can_take(int levels) const {
    if (levels <= tile_levels) return true;
    if (!hopper_ || levels > max_row_levels) return false;
    return fits_cluster(row_kernel_for(levels), levels) &&
           fits_cluster(row_kernel_for<max_shares<A>>(levels), levels);
  }

  template <class Kernel>
  [[nodiscard]] bool fits_cluster(Kernel kernel, int levels) const {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    Launch launch = row_launch(std::size_t{1} << max_row_levels, tile_levels, nullptr);
    cudaLaunchAttribute attributes[3] = {};
    const cudaLaunchConfig_t config = launch.configuration(attributes);
    int most_blocks = 0;
    check(cudaOccupancyMaxPotentialClusterSize(&most_blocks, kernel, &config));
    return most_blocks >= 1 << (levels - tile_levels);
  }

  /// For the fewest passes, each of a whole round or more.
  [[nodiscard]] int choose_row_levels() const {
    if (rows_can_take(levels_)) return levels_;
    if (levels_ < max_row_levels) return tile_levels - round_levels;
    const auto column_passes = [&](int row_levels) {
      return (levels_ - row_levels + max_column_levels - 1) / max_column_levels;
    };
    const bool saves_a_pass =
        levels_ > max_row_levels && column_passes(max_row_levels) < column_passes(tile_levels);
    return saves_a_pass && rows_can_take(max_row_levels) ? max_row_levels : tile_levels;
  }

  Device device_;
  int levels_;
  int row_levels_ = 0;
  bool natural_;
  bool hopper_;
  Modulus<T> prime_;
  Field<A> plain_;
  Field<A> product_;  // Its scale also undoes the divisor of the arithmetic's product.
  Tables<A> down_;
  Tables<A> up_;
};

/// The transform in the first of the arithmetics that has room for the prime. The last has room for any.
template <class A, class... Others, class T>
std::unique_ptr<const GpuNtt<T>> make_transform(const NttSpec<T>& spec, Device device) {
  if constexpr (sizeof...(Others) > 0) {
    if (bit_length(spec.prime) > A::max_bits) return make_transform<Others...>(spec, device);
  }
  const DeviceScope scope(device);
  return std::make_unique<Transform<A>>(spec, device);
}

/// Null for any other prime, and for roots that its rounds do not take.
std::unique_ptr<const GpuNtt<std::uint64_t>> make_goldilocks_transform(const NttSpec<std::uint64_t>& spec,
                                                                       Device device);

}  // namespace moduli::detail::cuda
