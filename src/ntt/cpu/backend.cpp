// The CPU's back end: batches, scratch space, and primes that are shorter than their words.
#include "ntt/backend.hpp"

#include <cstring>

#include "ntt/cpu/batches.hpp"
#include "ntt/cpu/direct.hpp"

namespace moduli::detail {

template <class T>
NttKernels<T>::~NttKernels() = default;
template class NttKernels<std::uint32_t>;
template class NttKernels<std::uint64_t>;
template class NttKernels<u128>;

namespace {

/// Words of type T, and arithmetic on Lane. Longer words are packed in place for the transform.
template <class T, class Lane>
class BatchNtt final : public CpuNtt<T> {
 public:
  BatchNtt(const NttSpec<T>& spec, Isa set)
      : ntt_({spec.length, Lane(spec.prime), Lane(spec.root), Lane(spec.shift), spec.order}, set),
        length_(spec.length),
        prime_(Lane(spec.prime)),
        set_(set) {}

  void run(const NttCall<T>& call) const override {
    const Batch batch(call.rows, length_ * call.width * sizeof(Lane), ntt_.rows_at_once(call.width));
    if (!is_product(call.work)) {
      for_each_group(call, batch, [&](Lane* lanes, const Group& group) {
        ntt_.transform(call.work, lanes, group.rows, call.width, group.workers);
      });
    } else if (call.work == NttWork::square) {
      for_each_group(call, batch, [&](Lane* lanes, const Group& group) {
        ntt_.multiply(lanes, lanes, nullptr, group.rows, group.workers);
      });
    } else if (call.factor_pitch != 0 || call.rows == 1) {
      multiply_by_rows(call, batch);
    } else {
      multiply_by_one_row(call, batch);
    }
  }

 private:
  struct Group {
    std::size_t first;
    std::size_t rows;
    int worker;
    int workers;
  };
  static constexpr bool packed = sizeof(Lane) < sizeof(T);
  static constexpr std::size_t tile = NttKernels<Lane>::max_tile;

  [[nodiscard]] std::size_t room_for(const Batch& batch) const {
    return (batch.largest_group() * length_ + tile - 1) / tile * tile;
  }

  void multiply_by_rows(const NttCall<T>& call, const Batch& batch) const {
    const bool prepared = call.work == NttWork::multiply_prepared;
    const bool in_place = (call.factors_are_spent || (prepared && !packed)) && length_ >= tile;
    const std::size_t room = room_for(batch);
    const Buffer<Lane> rooms = in_place ? Buffer<Lane>() : Buffer<Lane>(room * batch.workers_across_rows());
    for_each_group(call, batch, [&](Lane* lanes, const Group& group) {
      const T* words = call.factors + group.first * length_;
      const std::size_t count = group.rows * length_;
      Lane* own = in_place ? reinterpret_cast<Lane*>(const_cast<T*>(words)) : &rooms[room * group.worker];
      const Lane* factors = as_lanes(words, own, count, group.workers);
      if (!prepared) return ntt_.multiply(lanes, own, factors, group.rows, group.workers);
      if (factors != own) std::copy_n(factors, count, own);
      if (!in_place) std::fill(own + count, own + room, 0);
      ntt_.multiply_prepared(lanes, own, group.rows, group.workers);
    });
  }

  /// The factor is transformed once, and repeated to fill a group.
  void multiply_by_one_row(const NttCall<T>& call, const Batch& batch) const {
    const bool prepared = call.work == NttWork::multiply_prepared;
    const std::size_t room = room_for(batch);
    const Buffer<Lane> own = prepared && !packed && room == length_ ? Buffer<Lane>() : Buffer<Lane>(room);
    const Lane* factors = as_lanes(call.factors, own.data(), length_, batch.workers_in_row());
    if (own.size() > 0) {
      if (!packed) std::copy_n(factors, length_, own.data());
      if (!prepared) ntt_.transform(NttWork::prepare, own.data(), 1, 1, batch.workers_in_row());
      for (std::size_t size = length_; size < room; size *= 2) {
        std::copy_n(own.data(), std::min(size, room - size), own.data() + size);
      }
      factors = own.data();
    }
    for_each_group(call, batch, [&](Lane* lanes, const Group& group) {
      ntt_.multiply_prepared(lanes, factors, group.rows, group.workers);
    });
  }

  template <class Body>
  void for_each_group(const NttCall<T>& call, const Batch& batch, const Body& body) const {
    const int workers = batch.workers_in_row();
    const std::size_t row_words = length_ * call.width;
    batch.for_each_group([&](std::size_t first, std::size_t rows, int worker) {
      T* words = call.values + first * row_words;
      auto* lanes = reinterpret_cast<Lane*>(words);  // The kernels read and write it as bytes.
      as_lanes(words, lanes, rows * row_words, workers);
      body(lanes, Group{first, rows, worker, workers});
      if constexpr (packed) widen(words, lanes, rows * row_words, workers);
    });
  }

  // In place, words m to 2m trade room only with those below m, so threads can share each such range.
  static constexpr std::size_t piece = 4096;

  template <class Move>
  static void share_range(std::size_t m, std::size_t count, int workers, const Move& move) {
    const std::size_t end = std::min(2 * m, count);
    parallel_for((end - m + piece - 1) / piece, workers, [&](std::size_t i, int /*worker*/) {
      move(m + i * piece, std::min(piece, end - m - i * piece));
    });
  }

  /// The words themselves, or their packed copy in `room`.
  const Lane* as_lanes(const T* words, [[maybe_unused]] Lane* room, [[maybe_unused]] std::size_t count,
                       [[maybe_unused]] int workers) const {
    if constexpr (packed) {
      const auto move = [&](std::size_t first, std::size_t size) {
        MODULI_DISPATCH(set_, narrow(room + first, words + first, size, prime_));
      };
      const std::size_t start = workers == 1 ? count : piece;
      move(0, start);
      for (std::size_t m = start; m < count; m *= 2) share_range(m, count, workers, move);
      return room;
    } else {
      return words;
    }
  }

  void widen(T* words, const Lane* lanes, std::size_t count, int workers) const {
    const auto move = [&](std::size_t first, std::size_t size) {
      MODULI_DISPATCH(set_, widen(words + first, lanes + first, size));
    };
    const std::size_t start = workers == 1 ? count : piece;
    for (std::size_t m = std::bit_floor(count - 1); m >= start; m /= 2) share_range(m, count, workers, move);
    move(0, start);
  }

  DirectNtt<Lane> ntt_;
  std::size_t length_;
  Lane prime_;
  Isa set_;
};

}  // namespace

template <class T>
std::unique_ptr<const CpuNtt<T>> make_cpu_ntt(const NttSpec<T>& spec, Isa set) {
  // IFMA is as quick on 64-bit words as packing them would be.
  const bool stays_long = sizeof(T) == 8 && set == Isa::avx512ifma;
  if (bit_length(spec.prime) <= 32 && !stays_long) {
    return std::make_unique<BatchNtt<T, std::uint32_t>>(spec, set);
  }
  if constexpr (sizeof(T) == 16) {
    if (bit_length(spec.prime) <= 64) return std::make_unique<BatchNtt<T, std::uint64_t>>(spec, set);
  }
  return std::make_unique<BatchNtt<T, T>>(spec, set);
}

template std::unique_ptr<const CpuNtt<std::uint32_t>> make_cpu_ntt(const NttSpec<std::uint32_t>&, Isa);
template std::unique_ptr<const CpuNtt<std::uint64_t>> make_cpu_ntt(const NttSpec<std::uint64_t>&, Isa);
template std::unique_ptr<const CpuNtt<u128>> make_cpu_ntt(const NttSpec<u128>&, Isa);

}  // namespace moduli::detail
