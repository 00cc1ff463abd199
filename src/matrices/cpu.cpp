// The blocked product on the CPU: splits residues into limbs, sums their products exactly, and reduces once.
#include <vector>

#include "matrices/planes.hpp"
#include "matrices/product.hpp"
#include "moduli/arrays.hpp"
#include "platform/memory.hpp"
#include "platform/threads.hpp"

namespace moduli::detail::cpu {
namespace {

using std::size_t;

struct Plane {
  Limb a;
  Limb b;
  u128 weight;
};

/// x is cut into limbs of so many bits, each less half its range so that it is centred on 0. For that to
/// leave x as it was, `offset` is added to x first.
struct Split {
  int count;
  int bits;

  [[nodiscard]] Limb limb(int i) const { return {i * bits, 0, mask(), 0, std::int64_t{1} << (bits - 1)}; }
  [[nodiscard]] Limb difference(int i, int j) const { return {i * bits, j * bits, mask(), mask(), 0}; }
  [[nodiscard]] std::uint64_t mask() const { return (std::uint64_t{1} << bits) - 1; }
  [[nodiscard]] u128 weight(int i, const Modulus<u128>& m) const { return m.reduce(u128{1} << (i * bits)); }
  [[nodiscard]] u128 all_weights(const Modulus<u128>& m) const {
    u128 sum = 0;
    for (int i = 0; i < count; ++i) sum = m.add(sum, weight(i, m));
    return sum;
  }
  [[nodiscard]] u128 offset(const Modulus<u128>& m) const { return m.mul(all_weights(m), limb(0).constant); }
};

/// The fewest planes whose products have at most 46 bits, so that a double holds a sum of 128 or more.
struct Scheme {
  u128 a_offset;
  u128 b_offset;
  size_t depth;
  std::vector<Plane> planes;

  explicit Scheme(const Modulus<u128>& m) {
    const int bits = bit_length(m.max() | 1);
    const int count = bits <= 24 ? 1 : (bits + 22) / 23;
    const Split b{count, (bits + count - 1) / count};
    const Split a = bits <= 32 ? Split{1, bits} : b;
    a_offset = a.offset(m);
    b_offset = b.offset(m);
    const int product_bits = a.count == 1 ? a.bits + b.bits - 2 : 2 * b.bits;
    depth = std::min(max_depth, size_t{1} << (53 - product_bits));
    for (int j = 0; j < count; ++j) {
      // Karatsuba's: a_i b_j + a_j b_i = a_i b_i + a_j b_j - (a_i - a_j) (b_i - b_j).
      planes.push_back({a.limb(a.count == 1 ? 0 : j), b.limb(j), m.mul(a.all_weights(m), b.weight(j, m))});
      for (int i = 0; i < j && a.count > 1; ++i) {
        planes.push_back(
            {a.difference(i, j), b.difference(i, j), m.neg(m.mul(a.weight(i, m), b.weight(j, m)))});
      }
    }
  }
};

size_t round_up(size_t size, size_t granule) { return (size + granule - 1) / granule * granule; }

/// The size of the fewest equal parts that are at most `most`.
size_t even_part(size_t size, size_t most, size_t granule) {
  const size_t parts = (size + most - 1) / most;
  return round_up((size + parts - 1) / parts, granule);
}

class TileMaker {
 public:
  TileMaker(const Product& product, const Scheme& scheme, size_t rows, size_t columns)
      : product_(product),
        scheme_(scheme),
        word_(Element::holding(product.modulus.max() | UINT64_MAX)),
        depth_(even_part(product.a.shape[-1].size, scheme.depth, 1)),
        pitch_(columns),
        plane_size_(rows * columns),
        // One block, so that a small product makes one allocation.
        memory_(((rows + columns) * word_.bytes / 8 + columns) * depth_ + scheme.planes.size() * plane_size_),
        sums_(memory_.data()),
        room_(reinterpret_cast<double*>(sums_ + scheme.planes.size() * plane_size_)),
        a_(reinterpret_cast<std::byte*>(room_ + columns * depth_)),
        b_(a_ + rows * depth_ * word_.bytes) {}

  void make(const View& a, const View& b, const View& out) const {
    // A sum of doubles is at most 2^53, so 64 bits hold this many.
    constexpr size_t most_sums = 1023;
    const Isa set = isa();
    const size_t rows = out.shape[0].size;
    const size_t columns = out.shape[1].size;
    const size_t total = a.shape[1].size;
    for (size_t k = 0, step = 0; k < total; k += depth_, ++step) {
      if (step > 0) poll();
      const size_t depth = std::min(depth_, total - k);
      addmod(a.slice(1, k, depth), scheme_.a_offset, block(a_, rows, depth), product_.modulus);
      addmod(b.slice(0, k, depth), scheme_.b_offset, block(b_, depth, columns), product_.modulus);
      std::int64_t* sums = sums_;
      for (const Plane& plane : scheme_.planes) {
        const PlaneProduct job{
            a_,   b_,     word_.bytes == 16,    plane.a, plane.b, rows, depth, columns, room_,
            sums, pitch_, step % most_sums == 0};
        MODULI_DISPATCH(set, multiply_plane(job));
        sums += plane_size_;
      }
      if ((step + 1) % most_sums == 0 || k + depth == total)
        add_planes(Output(out), product_.subtracts || step >= most_sums);
    }
  }

 private:
  [[nodiscard]] Output block(const void* data, size_t rows, size_t columns) const {
    return Output({data, word_, false, Shape{rows, columns}.packed(word_.bytes)});
  }

  void add_planes(const Output& out, bool keeps_old) const {
    View sums(sums_, Element::of<std::int64_t>(), false, Shape{out.shape[0].size, pitch_}.packed(8));
    sums = sums.slice(1, 0, out.shape[1].size);
    for (const Plane& plane : scheme_.planes) {
      mul_add(sums, plane.weight, keeps_old ? View(out) : View(0), out, product_.modulus);
      sums.data += plane_size_ * sizeof(std::int64_t);
      keeps_old = true;
    }
  }

  const Product& product_;
  const Scheme& scheme_;
  Element word_;
  size_t depth_;
  size_t pitch_;
  size_t plane_size_;
  Buffer<std::int64_t> memory_;
  std::int64_t* sums_;
  double* room_;
  std::byte* a_;
  std::byte* b_;
};

}  // namespace

void multiply(const Product& product) {
  // A plane of b stays in the second-level cache, and serves so many rows that making it costs little.
  constexpr size_t most_columns = 10 * column_granule;
  constexpr size_t most_rows = 512;
  // Multiply-adds enough to pay for waking a thread.
  constexpr size_t share = size_t{1} << 21;

  const Modulus<u128> m = product.modulus.in_words<u128>();
  Scheme scheme(m);
  if (product.subtracts) {
    for (Plane& plane : scheme.planes) plane.weight = m.neg(plane.weight);
  }
  const Shape batch = batch_of(product.out.shape);
  const size_t all_rows = product.out.shape[-2].size;
  const size_t all_columns = product.out.shape[-1].size;
  const u128 work = u128{product.out.shape.size()} * (product.a.shape[-1].size + 32) * scheme.planes.size();
  const int workers = static_cast<int>(std::clamp<u128>(work / share, 1, threads()));

  const size_t columns = even_part(all_columns, most_columns, column_granule);
  const size_t across = (all_columns + columns - 1) / columns;
  const size_t wanted_down = workers == 1 ? 1 : (size_t{4} * workers - 1) / (across * batch.size()) + 1;
  const size_t rows = even_part(
      all_rows, std::clamp<size_t>(all_rows / wanted_down, 8 * row_granule, most_rows), row_granule);
  const size_t tiles = across * ((all_rows + rows - 1) / rows);

  std::vector<std::optional<TileMaker>> makers(workers);
  for (std::optional<TileMaker>& maker : makers) maker.emplace(product, scheme, rows, columns);
  parallel_for(tiles * batch.size(), workers, [&](size_t task, int worker) {
    const auto cut = [&](const View& matrices, int axis, size_t first, size_t most) {
      return matrices.slice(axis, first, std::min(most, matrices.shape[axis].size - first));
    };
    const auto own = [&](const View& matrices) { return matrix_at(matrices, batch, task / tiles); };
    const size_t row = task % tiles / across * rows;
    const size_t column = task % across * columns;
    makers[worker]->make(cut(own(product.a), 0, row, rows), cut(own(product.b), 1, column, columns),
                         cut(cut(own(product.out), 0, row, rows), 1, column, columns));
  });
}

}  // namespace moduli::detail::cpu
