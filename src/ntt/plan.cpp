// Ntt's calls: check the arrays, then hand them to a back end.
#include "ntt/plan.hpp"

#include <algorithm>
#include <string>

#include "ntt/spans.hpp"
#include "ntt/spec.hpp"
#include "platform/memory.hpp"

namespace moduli {
namespace {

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

/// Calls work(back end, data, rows), with a stream as well if the back end is a GPU.
template <class T, class Work>
void run(const detail::NttPlan<T>& plan, DeviceSpan<T> values, Stream stream, const Work& work) {
  const std::size_t rows = rows_in(values.size(), plan.spec().length);
  if (rows > 0) work(plan.gpu(detail::gpu_of(values)), values.data(), rows, stream);
}

template <class T, class Work>
void run(const detail::NttPlan<T>& plan, std::span<T> values, const Work& work) {
  const std::size_t rows = rows_in(values.size(), plan.spec().length);
  if (rows == 0) return;
  if (!plan.device().is_cuda()) return work(plan.cpu(), values.data(), rows);
  const DeviceArray<T> copy(values, plan.device());
  run(plan, copy.span(), nullptr, work);
  detail::device_copy(values.data(), copy.data(), values.size_bytes());
}

constexpr auto call_forward = [](const auto& backend, auto... arguments) { backend.forward(arguments...); };
constexpr auto call_inverse = [](const auto& backend, auto... arguments) { backend.inverse(arguments...); };
constexpr auto call_square = [](const auto& backend, auto... arguments) { backend.square(arguments...); };

}  // namespace

template <ArrayWord T>
Ntt<T>::Ntt(Natural<std::size_t> length, AnyModulus prime, const NttOptions& options) {
  require(options.device);
  plan_ = std::make_shared<const detail::NttPlan<T>>(detail::checked_spec<T>(length, prime, options),
                                                     options.wrap, options.device);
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
  return plan_->wrap() == Wrap::negacyclic ? plan_->spec().shift : plan_->spec().root;
}

template <ArrayWord T>
std::size_t Ntt<T>::workspace_bytes(std::size_t rows) const {
  return rows * length() * sizeof(T);
}

template <ArrayWord T>
void Ntt<T>::forward(std::span<T> values) const {
  run(*plan_, values, call_forward);
}

template <ArrayWord T>
void Ntt<T>::forward(DeviceSpan<T> values, Stream stream) const {
  run(*plan_, values, stream, call_forward);
}

template <ArrayWord T>
void Ntt<T>::inverse(std::span<T> values) const {
  run(*plan_, values, call_inverse);
}

template <ArrayWord T>
void Ntt<T>::inverse(DeviceSpan<T> values, Stream stream) const {
  run(*plan_, values, stream, call_inverse);
}

template <ArrayWord T>
void Ntt<T>::square(std::span<T> values) const {
  run(*plan_, values, call_square);
}

template <ArrayWord T>
void Ntt<T>::square(DeviceSpan<T> values, Stream stream) const {
  run(*plan_, values, stream, call_square);
}

template <ArrayWord T>
void Ntt<T>::multiply(std::span<T> values, std::span<const T> others) const {
  if (detail::same_array(values, others)) return square(values);
  const std::size_t rows = rows_in(values.size(), length());
  const std::size_t other_rows = other_rows_in(others.size(), values.size(), length());
  if (rows == 0) return;
  if (const Device device = plan_->device(); device.is_cuda()) {
    const DeviceArray<T> copy(values, device);
    const DeviceArray<T> spent(others, device);
    const Workspace workspace(reinterpret_cast<std::byte*>(spent.data()), others.size_bytes());
    plan_->gpu(device).multiply(copy.data(), rows, spent.data(), other_rows, workspace, nullptr);
    detail::device_copy(values.data(), copy.data(), values.size_bytes());
  } else if (detail::overlap(values, others)) {
    const detail::Buffer<T> copy(others.size());
    std::ranges::copy(others, copy.data());
    plan_->cpu().multiply(values.data(), rows, copy.data(), other_rows, true);
  } else {
    plan_->cpu().multiply(values.data(), rows, others.data(), other_rows, false);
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
  const std::size_t bytes = workspace_bytes(detail::overlap(values, others) ? other_rows : 1);
  detail::require_workspace(workspace, bytes, device, {values, others});
  plan_->gpu(device).multiply(values.data(), rows, others.data(), other_rows, workspace, stream);
}

template class Ntt<std::uint32_t>;
template class Ntt<std::uint64_t>;
template class Ntt<u128>;

}  // namespace moduli
