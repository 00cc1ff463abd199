// Ntt's calls: check the arrays, then hand them to a back end.
#include "moduli/ntt.hpp"

#include <algorithm>
#include <string>

#include "ntt/plan.hpp"
#include "ntt/spans.hpp"
#include "ntt/spec.hpp"
#include "platform/memory.hpp"

namespace moduli {
namespace {

using detail::NttWork;

std::size_t rows_in(std::size_t size, std::size_t length) {
  const std::size_t rows = size / length;
  if (rows * length == size) return rows;
  throw std::invalid_argument(std::to_string(size) + " values are not whole rows of " +
                              std::to_string(length) + ": pad them to " +
                              std::to_string((rows + 1) * length));
}

std::size_t other_rows_in(std::size_t other_size, std::size_t size, std::size_t length) {
  if (other_size == size || other_size == length) return rows_in(other_size, length);
  throw std::invalid_argument("the second factor has " + std::to_string(other_size) + " values: give " +
                              std::to_string(size) + " as in the first, or one row of " +
                              std::to_string(length));
}

template <class T>
void run(const detail::NttPlan<T>& plan, NttWork work, DeviceSpan<T> values, Stream stream) {
  const std::size_t rows = rows_in(values.size(), plan.spec().length);
  if (rows > 0) detail::run({work, values.data(), rows}, plan, detail::gpu_of(values), stream);
}

template <class T>
void run(const detail::NttPlan<T>& plan, NttWork work, std::span<T> values, Device device) {
  const std::size_t rows = rows_in(values.size(), plan.spec().length);
  if (rows == 0) return;
  if (!device.is_cuda()) return plan.cpu().run({work, values.data(), rows});
  const DeviceArray<T> copy(values, device);
  run(plan, work, copy.span(), nullptr);
  detail::device_copy(values.data(), copy.data(), values.size_bytes());
}

/// `other_rows` is the same count, or 1.
template <class T>
detail::NttCall<T> product(NttWork work, T* values, std::size_t rows, const T* others, std::size_t other_rows,
                           std::size_t length, bool spent) {
  return {.work = work,
          .values = values,
          .rows = rows,
          .factors = others,
          .factor_pitch = other_rows == 1 ? 0 : static_cast<std::ptrdiff_t>(length),
          .factors_are_spent = spent};
}

}  // namespace

template <ArrayWord T>
Ntt<T>::Ntt(Natural<std::size_t> length, AnyModulus prime, const NttOptions& options)
    : wrap_(options.wrap), device_(options.device), lazy_(options.lazy) {
  require(device_);
  plan_ = std::make_shared<const detail::NttPlan<T>>(detail::checked_spec<T>(length, prime, options));
}

template <ArrayWord T>
std::size_t Ntt<T>::length() const {
  return plan_->spec().length;
}

template <ArrayWord T>
T Ntt<T>::prime() const {
  return plan_->spec().prime;
}

template <ArrayWord T>
T Ntt<T>::root() const {
  return wrap_ == Wrap::negacyclic ? plan_->spec().shift : plan_->spec().root;
}

template <ArrayWord T>
std::size_t Ntt<T>::workspace_bytes(std::size_t rows) const {
  return rows * length() * sizeof(T);
}

template <ArrayWord T>
void Ntt<T>::forward(std::span<T> values) const {
  run(*plan_, lazy_ ? NttWork::lazy_forward : NttWork::forward, values, device_);
}

template <ArrayWord T>
void Ntt<T>::forward(DeviceSpan<T> values, Stream stream) const {
  run(*plan_, lazy_ ? NttWork::lazy_forward : NttWork::forward, values, stream);
}

template <ArrayWord T>
void Ntt<T>::inverse(std::span<T> values) const {
  run(*plan_, NttWork::inverse, values, device_);
}

template <ArrayWord T>
void Ntt<T>::inverse(DeviceSpan<T> values, Stream stream) const {
  run(*plan_, NttWork::inverse, values, stream);
}

template <ArrayWord T>
void Ntt<T>::square(std::span<T> values) const {
  run(*plan_, NttWork::square, values, device_);
}

template <ArrayWord T>
void Ntt<T>::square(DeviceSpan<T> values, Stream stream) const {
  run(*plan_, NttWork::square, values, stream);
}

template <ArrayWord T>
void Ntt<T>::multiply(std::span<T> values, std::span<const T> others) const {
  if (detail::same_array(values, others)) return square(values);
  const std::size_t rows = rows_in(values.size(), length());
  const std::size_t other_rows = other_rows_in(others.size(), values.size(), length());
  if (rows == 0) return;
  const auto multiply_by = [&](T* target, const T* factors, bool spent) {
    detail::run(product(NttWork::multiply, target, rows, factors, other_rows, length(), spent), *plan_,
                device_, nullptr);
  };
  if (device_.is_cuda()) {
    const DeviceArray<T> copy(values, device_);
    const DeviceArray<T> factors(others, device_);
    multiply_by(copy.data(), factors.data(), true);
    detail::device_copy(values.data(), copy.data(), values.size_bytes());
  } else if (detail::overlap(values, others)) {
    const detail::Buffer<T> copy(others.size());
    std::ranges::copy(others, copy.data());
    multiply_by(values.data(), copy.data(), true);
  } else {
    multiply_by(values.data(), others.data(), false);
  }
}

template <ArrayWord T>
void Ntt<T>::multiply(DeviceSpan<T> values, DeviceSpan<const T> others, Stream stream) const {
  multiply(values, others, Workspace{}, stream);
}

template <ArrayWord T>
void Ntt<T>::multiply(DeviceSpan<T> values, DeviceSpan<const T> others, Workspace workspace,
                      Stream stream) const {
  if (detail::same_array(values, others)) return square(values, stream);
  const std::size_t rows = rows_in(values.size(), length());
  const std::size_t other_rows = other_rows_in(others.size(), values.size(), length());
  if (rows == 0) return;
  const Device device = detail::gpu_of(values);
  detail::require_on(device, others);
  // A factor that the output overwrites must be read whole before the first row is written.
  const std::size_t fewest = detail::overlap(values, others) ? other_rows : 1;
  detail::require_workspace(workspace, workspace_bytes(fewest), device, {values, others});
  // Enough to keep the whole GPU busy for a while.
  const std::size_t ample = std::clamp((std::size_t{128} << 20) / workspace_bytes(), fewest, other_rows);
  const detail::Scratch scratch(workspace, workspace_bytes(ample), device, stream);
  const DeviceSpan<T> factors = scratch.as<T>();
  const std::size_t group = factors.size() / length();
  for (std::size_t first = 0; first < other_rows; first += group) {
    const std::size_t count = std::min(group, other_rows - first);
    detail::run({.work = NttWork::prepare,
                 .values = factors.data(),
                 .rows = count,
                 .source = others.data() + first * length()},
                *plan_, device, stream);
    detail::run(product(NttWork::multiply_prepared, values.data() + first * length(),
                        other_rows == 1 ? rows : count, factors.data(), count, length(), true),
                *plan_, device, stream);
  }
}

template class Ntt<std::uint32_t>;
template class Ntt<std::uint64_t>;
template class Ntt<u128>;

}  // namespace moduli
