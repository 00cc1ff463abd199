// A row of length r n is a matrix of r runs, with r odd. Its columns are transformed by a matrix product, or
// for a large prime r by a convolution. Then come twiddles, the runs' own transforms, and a transposition.
#include "ntt/mixed.hpp"

#include <bit>
#include <utility>

#include "arrays/site.hpp"
#include "moduli/arrays.hpp"
#include "moduli/convolve.hpp"
#include "moduli/matrices.hpp"
#include "moduli/number_theory.hpp"
#include "ntt/plan.hpp"

namespace moduli::detail {
namespace {

using std::size_t;

/// Constants that stay on a device.
template <class T>
class Table {
 public:
  Table() = default;
  Table(std::vector<T> values, Device device) : host_(std::move(values)) {
    if (device.is_cuda()) gpu_ = DeviceArray<T>(std::exchange(host_, {}), device);
  }
  [[nodiscard]] View view() const { return host_.empty() ? View(gpu_) : View(host_); }

 private:
  std::vector<T> host_;
  DeviceArray<T> gpu_;
};

/// Entry (i, j) is first root^(i j), or with one row first root^j.
template <class T>
std::vector<T> powers(const Modulus<T>& p, T first, T root, size_t rows, size_t columns) {
  auto values = zeros<T>(rows * columns);
  for (size_t i = 0; i < rows; ++i) {
    const Multiplier<T> step = p.multiplier(rows == 1 ? root : p.pow(root, i));
    T power = first;
    for (size_t j = 0; j < columns; ++j, power = p.mul(power, step)) values[i * columns + j] = power;
  }
  return values;
}

/// root^(j (j - 1) / 2) for j below count, then zeros.
template <class T>
std::vector<T> chirp(const Modulus<T>& p, T root, size_t count, size_t size) {
  auto values = zeros<T>(size);
  T step = 1;
  T value = 1;
  for (size_t j = 0; j < count; ++j, value = p.mul(value, step), step = p.mul(step, root)) values[j] = value;
  return values;
}

View reversed(View view) {
  Shape::Axis& last = view.shape.at(-1);
  view.data += static_cast<std::ptrdiff_t>(last.size - 1) * last.stride;
  last.stride = -last.stride;
  return view;
}

/// The plain transform, with no shift and no scale.
template <class T>
class Fourier {
 public:
  Fourier(size_t length, const Modulus<T>& p, T root, Device device) : p_(p) {
    if (is_direct(length)) plan_.emplace(NttSpec<T>{length, p.value(), root, 1, Order::natural});
    if (std::has_single_bit(length)) return;
    for (const auto& [prime, power] : factor(odd_part(length))) {
      for (int i = 0; i < power && (runs_ == 1 || runs_ * prime <= most_joined_runs); ++i) runs_ *= prime;
    }
    run_length_ = length / runs_;
    const T column_root = p.pow(root, run_length_);
    if (runs_ <= most_matrix_runs) {
      columns_ = {powers<T>(p, 1, column_root, runs_, runs_), device};
    } else {
      const size_t cycle = convolve_size(1, std::bit_ceil(2 * runs_ - 1));
      columns_ = {chirp(p, column_root, 2 * runs_ - 1, cycle), device};
      unchirp_ = {chirp(p, p.pow(column_root, -1), runs_, runs_), device};
    }
    if (run_length_ == 1) return;
    twiddles_ = {powers<T>(p, 1, root, runs_, run_length_), device};
    inner_ = std::make_unique<Fourier>(run_length_, p, p.pow(root, runs_), device);
  }

  /// In place on packed rows.
  void run(const View& rows, const Site& where) const {
    const size_t count = rows.shape[0].size;
    if (plan_) {
      return detail::run({NttWork::forward, reinterpret_cast<T*>(rows.data), count}, *plan_, where.device(),
                         where.stream());
    }
    if (runs_ == 1) return mod(rows, Output(rows), p_, where.placement());
    Site site(where.device(), where.stream());
    const Placement here = site.placement();
    const View given = rows.reshaped({count, runs_, run_length_});
    const Output runs = site.temporary(given.shape, rows.element);
    if (runs_ > most_matrix_runs) {
      convolve_columns(given.swapped(1, 2), runs.swapped(1, 2), site);
    } else if (run_length_ == 1) {
      matmul(rows, columns_.view().reshaped({runs_, runs_}), Output(runs.at(2, 0)), p_, here);
    } else {
      matmul(columns_.view().reshaped({runs_, runs_}), given, runs, p_, here);
    }
    if (inner_) {
      mulmod(runs, twiddles_.view().reshaped({runs_, run_length_}), runs, p_, here);
      inner_->run(runs.reshaped({count * runs_, run_length_}), site);
    }
    copy(runs.swapped(1, 2), rows.reshaped({count, run_length_, runs_}), here);
  }

 private:
  // A product with r runs costs r for each value, and another round of passes about 40.
  static constexpr size_t most_joined_runs = 48;
  static constexpr size_t most_matrix_runs = 300;

  /// Bluestein's method, in a form that needs no square root: j k = C(j + k, 2) - C(j, 2) - C(k, 2).
  void convolve_columns(const View& from, const View& to, Site& site) const {
    const Placement here = site.placement();
    const View cycle = columns_.view();
    const Output product =
        site.temporary({from.shape[0].size, run_length_, cycle.shape.size()}, from.element);
    mulmod(from, unchirp_.view(), Output(reversed(to)), p_, here);
    convolve(to, cycle, product, p_, {.wrap = Wrap::cyclic}, site.stream());
    mulmod(product.slice(2, runs_ - 1, runs_), unchirp_.view(), Output(to), p_, here);
  }

  Modulus<T> p_;
  std::optional<NttPlan<T>> plan_;
  size_t runs_ = 1;
  size_t run_length_ = 1;
  Table<T> columns_;
  Table<T> unchirp_;
  Table<T> twiddles_;
  std::unique_ptr<Fourier> inner_;
};

template <class T>
class MixedNtt final : public CpuNtt<T>, public GpuNtt<T> {
 public:
  MixedNtt(const NttSpec<T>& spec, Device device)
      : p_(spec.prime),
        length_(spec.length),
        device_(device),
        shifted_(spec.shift != 1),
        scale_(p_.pow(length_, -1)),
        forward_(length_, p_, spec.root, device),
        inverse_(length_, p_, p_.pow(spec.root, -1), device) {
    if (!shifted_) return;
    shifts_ = {powers<T>(p_, 1, spec.shift, 1, length_), device};
    scales_ = {powers<T>(p_, scale_, p_.pow(spec.shift, -1), 1, length_), device};
  }

  void run(const NttCall<T>& call) const override { run(call, {this}, nullptr); }

  void run(const NttCall<T>& call, std::span<const Share<GpuNtt<T>>> shares, Stream stream) const override {
    for (const auto& share : shares) static_cast<const MixedNtt*>(share.tables)->run(call, share, stream);
  }

 private:
  void run(const NttCall<T>& call, const Share<GpuNtt<T>>& share, Stream stream) const {
    Site site(device_, stream);
    const Output values = view_of(call.values + share.offset, call, call.gap);
    View source = view_of(call.source + share.offset, call, call.gap);
    source.element.is_signed = call.source_is_signed;
    const Output work = values.is_packed() ? values : site.temporary(values.shape, values.element);
    if (work.data != source.data || call.source_is_signed) mod(source, work, p_, site.placement());
    if (call.work != NttWork::inverse) forward(work, site);
    if (is_product(call.work)) {
      View factors = call.work == NttWork::square ? work
                                                  : view_of(call.factors + share.factor_offset, call,
                                                            call.factor_pitch - std::ptrdiff_t(length_));
      if (call.work == NttWork::multiply) {
        factors = site.copy_of(factors.shape[0].stride == 0 ? factors.slice(0, 0, 1) : factors);
        forward(factors, site);
      }
      mulmod(work, factors, work, p_, site.placement());
    }
    if (call.work == NttWork::inverse || is_product(call.work)) inverse(work, site);
    if (work.data != values.data) copy(work, values, site.placement());
  }

  /// Its axes are the rows, the columns and the values.
  [[nodiscard]] Output view_of(const T* words, const NttCall<T>& call, std::ptrdiff_t gap) const {
    Shape shape = Shape{call.rows, length_, call.width}.packed(sizeof(T));
    shape.at(0).stride += gap * std::ptrdiff_t{sizeof(T)};
    return Output(View(words, Element::of<T>(), device_.is_cuda(), shape).swapped(1, 2));
  }

  [[nodiscard]] View as_rows(const View& packed) const {
    return packed.reshaped({packed.shape.size() / length_, length_});
  }

  void forward(const View& packed, const Site& site) const {
    if (shifted_) mulmod(packed, shifts_.view(), Output(packed), p_, site.placement());
    forward_.run(as_rows(packed), site);
  }

  void inverse(const Output& packed, const Site& site) const {
    inverse_.run(as_rows(packed), site);
    mulmod(packed, shifted_ ? scales_.view() : View(scale_), packed, p_, site.placement());
  }

  Modulus<T> p_;
  size_t length_;
  Device device_;
  bool shifted_;
  T scale_;
  Fourier<T> forward_;
  Fourier<T> inverse_;
  Table<T> shifts_;
  Table<T> scales_;
};

}  // namespace

template <class T>
std::unique_ptr<const CpuNtt<T>> make_mixed_cpu_ntt(const NttSpec<T>& spec) {
  return std::make_unique<MixedNtt<T>>(spec, Device::cpu());
}

template <class T>
std::unique_ptr<const GpuNtt<T>> make_mixed_gpu_ntt(const NttSpec<T>& spec, Device device) {
  return std::make_unique<MixedNtt<T>>(spec, device);
}

#define MODULI_INSTANTIATE_MIXED(T)                                                \
  template std::unique_ptr<const CpuNtt<T>> make_mixed_cpu_ntt(const NttSpec<T>&); \
  template std::unique_ptr<const GpuNtt<T>> make_mixed_gpu_ntt(const NttSpec<T>&, Device);
MODULI_INSTANTIATE_MIXED(std::uint32_t)
MODULI_INSTANTIATE_MIXED(std::uint64_t)
MODULI_INSTANTIATE_MIXED(u128)

}  // namespace moduli::detail
