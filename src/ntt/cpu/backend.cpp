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

  void forward(T* values, std::size_t rows) const override {
    run(values, batch_of(rows),
        [&](Lane* lanes, const Group& group) { ntt_.forward(lanes, group.rows, group.workers); });
  }

  void inverse(T* values, std::size_t rows) const override {
    run(values, batch_of(rows),
        [&](Lane* lanes, const Group& group) { ntt_.inverse(lanes, group.rows, group.workers); });
  }

  void square(T* values, std::size_t rows) const override {
    run(values, batch_of(rows), [&](Lane* lanes, const Group& group) {
      ntt_.multiply(lanes, lanes, nullptr, group.rows, group.workers);
    });
  }

  void multiply(T* values, std::size_t rows, const T* others, std::size_t other_rows,
                bool spent) const override {
    const Batch batch = batch_of(rows);
    const std::size_t tile = NttKernels<Lane>::max_tile;
    const std::size_t room = (batch.largest_group() * length_ + tile - 1) / tile * tile;
    if (other_rows == rows) {
      const bool in_place = spent && length_ >= tile;
      const Buffer<Lane> rooms = in_place ? Buffer<Lane>() : Buffer<Lane>(room * batch.workers_across_rows());
      run(values, batch, [&](Lane* lanes, const Group& group) {
        Lane* own = in_place ? reinterpret_cast<Lane*>(const_cast<T*>(others + group.first * length_))
                             : &rooms[room * group.worker];
        const Lane* factor =
            as_lanes(others + group.first * length_, own, group.rows * length_, group.workers);
        ntt_.multiply(lanes, own, factor, group.rows, group.workers);
      });
      return;
    }
    // The one factor is transformed once, repeated to fill a group.
    const Buffer<Lane> prepared(room);
    const Lane* factor = as_lanes(others, prepared.data(), length_, batch.workers_in_row());
    if (room > length_) {
      for (std::size_t i = 0; i < room; ++i) prepared[i] = factor[i & (length_ - 1)];
      factor = prepared.data();
    }
    ntt_.prepare(prepared.data(), factor, room / length_, batch.workers_in_row());
    run(values, batch, [&](Lane* lanes, const Group& group) {
      ntt_.multiply(lanes, prepared.data(), nullptr, group.rows, group.workers);
    });
  }

 private:
  struct Group {
    std::size_t first;
    std::size_t rows;
    int worker;
    int workers;
  };
  static constexpr bool packed = sizeof(Lane) < sizeof(T);

  [[nodiscard]] Batch batch_of(std::size_t rows) const {
    return {rows, length_ * sizeof(Lane), ntt_.rows_at_once()};
  }

  template <class Body>
  void run(T* values, const Batch& batch, const Body& body) const {
    const int workers = batch.workers_in_row();
    batch.for_each_group([&](std::size_t first, std::size_t rows, int worker) {
      T* words = values + first * length_;
      auto* lanes = reinterpret_cast<Lane*>(words);  // The kernels read and write it as bytes.
      as_lanes(words, lanes, rows * length_, workers);
      body(lanes, Group{first, rows, worker, workers});
      if constexpr (packed) widen(words, lanes, rows * length_, workers);
    });
  }

  // In place, words m to 2m trade room only with those below m, so threads can share each such range.
  // Only one long row has several workers, so its count is a power of two.
  static constexpr std::size_t piece = 4096;

  template <class Move>
  static void share_range(std::size_t m, int workers, const Move& move) {
    parallel_for(m / piece, workers, [&](std::size_t i, int /*worker*/) { move(m + i * piece, piece); });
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
      for (std::size_t m = start; m < count; m *= 2) share_range(m, workers, move);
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
    for (std::size_t m = count / 2; m >= start; m /= 2) share_range(m, workers, move);
    move(0, start);
  }

  DirectNtt<Lane> ntt_;
  std::size_t length_;
  Lane prime_;
  Isa set_;
};

/// Length 1, which has no butterflies, and is the only length of the even prime.
template <class T>
class PointNtt final : public CpuNtt<T> {
 public:
  explicit PointNtt(T prime) : prime_(prime) {}

  void forward(T* values, std::size_t rows) const override {
    for (std::size_t i = 0; i < rows; ++i) values[i] = prime_.reduce(values[i]);
  }
  void inverse(T* values, std::size_t rows) const override { forward(values, rows); }
  void square(T* values, std::size_t rows) const override { multiply(values, rows, values, rows, false); }
  void multiply(T* values, std::size_t rows, const T* others, std::size_t other_rows,
                bool /*spent*/) const override {
    for (std::size_t i = 0; i < rows; ++i) values[i] = prime_.mul(values[i], others[other_rows == 1 ? 0 : i]);
  }

 private:
  Modulus<T> prime_;
};

}  // namespace

template <class T>
std::unique_ptr<const CpuNtt<T>> make_cpu_ntt(const NttSpec<T>& spec, Isa set) {
  if (spec.length == 1) return std::make_unique<PointNtt<T>>(spec.prime);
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
