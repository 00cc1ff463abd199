// What the plan asks of a back end. Everything that arrives here has been checked.
#pragma once

#include <cstddef>
#include <memory>

#include "moduli/device.hpp"
#include "moduli/ntt.hpp"
#include "moduli/runtime.hpp"

namespace moduli::detail {

/// out[k] = sum over j of in[j] * (shift * root^k)^j mod prime, with k in the given order.
template <class T>
struct NttSpec {
  std::size_t length;  ///< From 1. The back ends here take only powers of two.
  T prime;             ///< Any prime that fits T. It is 2 only if the length is 1.
  T root;              ///< w: reduced, of order `length`.
  T shift;             ///< s: reduced, not 0. Negacyclic is the case s^2 = w, s^length = -1.
  Order order;
};

/// The tables of one transform on the CPU. Calls may come from many threads at once.
/// Rows lie end to end, and there is at least one. Inputs are any words; outputs are canonical.
template <class T>
class CpuNtt {
 public:
  CpuNtt() = default;
  CpuNtt(const CpuNtt&) = delete;
  CpuNtt& operator=(const CpuNtt&) = delete;
  virtual ~CpuNtt() = default;

  virtual void forward(T* values, std::size_t rows) const = 0;
  virtual void inverse(T* values, std::size_t rows) const = 0;
  virtual void square(T* values, std::size_t rows) const = 0;
  /// `other_rows` is `rows` or 1. The two arrays do not overlap. If `others` is spent, it may be written.
  virtual void multiply(T* values, std::size_t rows, const T* others, std::size_t other_rows,
                        bool spent) const = 0;
};

template <class T>
std::unique_ptr<const CpuNtt<T>> make_cpu_ntt(const NttSpec<T>& spec, Isa set);

/// The same on one GPU. The pointers are that GPU's, and each call only queues work on the stream.
template <class T>
class GpuNtt {
 public:
  GpuNtt() = default;
  GpuNtt(const GpuNtt&) = delete;
  GpuNtt& operator=(const GpuNtt&) = delete;
  virtual ~GpuNtt() = default;

  virtual void forward(T* values, std::size_t rows, Stream stream) const = 0;
  virtual void inverse(T* values, std::size_t rows, Stream stream) const = 0;
  virtual void square(T* values, std::size_t rows, Stream stream) const = 0;
  /// The workspace is empty or holds at least a row. It may be `others` itself, which is then lost.
  virtual void multiply(T* values, std::size_t rows, const T* others, std::size_t other_rows,
                        Workspace workspace, Stream stream) const = 0;
};

template <class T>
std::unique_ptr<const GpuNtt<T>> make_gpu_ntt(const NttSpec<T>& spec, Device device);

}  // namespace moduli::detail
