// What the plan asks of a back end. Everything that arrives here has been checked.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "moduli/device.hpp"
#include "moduli/ntt.hpp"
#include "moduli/runtime.hpp"

namespace moduli::detail {

/// out[k] = sum over j of in[j] * (shift * root^k)^j mod prime, with k in the given order.
template <class T>
struct NttSpec {
  std::size_t length;  ///< From 1. The back ends here take only powers of two from 2.
  T prime;             ///< Any prime that fits T. It is 2 only if the length is 1.
  T root;              ///< w: reduced, of order `length`.
  T shift;             ///< s: reduced, not 0. Negacyclic is the case s^2 = w, s^length = -1.
  Order order;
};

enum class NttWork {
  forward,
  lazy_forward,  ///< Its results are below 4p.
  inverse,
  prepare,  ///< Forward, to canonical words in the order that multiply_prepared takes.
  square,
  multiply_prepared,
  multiply
};

constexpr bool is_product(NttWork work) { return work >= NttWork::square; }
/// Whether the caller sees the transformed side, which must then be in the plan's order.
constexpr bool shows_order(NttWork work) { return work < NttWork::prepare; }

/// Work in place on at least one row. Inputs are any words, and outputs are canonical.
template <class T>
struct NttCall {
  NttWork work;
  T* values;
  std::size_t rows;
  /// Forward and inverse: each value is a line of so many words, and each column is transformed.
  std::size_t width = 1;
  std::ptrdiff_t gap = 0;  ///< Words between one row and the next.
  /// The input, laid out as the values are: those themselves, or apart from them.
  const T* source = values;
  bool source_is_signed = false;    ///< The prime then leaves the top bit free.
  const T* factors = nullptr;       ///< They are apart from the values.
  std::ptrdiff_t factor_pitch = 0;  ///< From the start of one row to the next: 0 if one serves all.
  bool factors_are_spent = false;   ///< So they may be written.
};

/// A call is made once for each of its shares, with that one's tables, and its arrays so many words on.
template <class Tables>
struct Share {
  const Tables* tables;
  std::ptrdiff_t offset = 0;
  std::ptrdiff_t factor_offset = 0;
};

/// The tables of one transform on the CPU. Calls may come from many threads at once.
template <class T>
class CpuNtt {
 public:
  CpuNtt() = default;
  CpuNtt(const CpuNtt&) = delete;
  CpuNtt& operator=(const CpuNtt&) = delete;
  virtual ~CpuNtt() = default;

  /// The values are their own source, and have no gaps. Nor have the factors, unless they are one row.
  virtual void run(const NttCall<T>& call) const = 0;
};

template <class T>
std::unique_ptr<const CpuNtt<T>> make_cpu_ntt(const NttSpec<T>& spec, Isa set);

/// The same on one GPU. The pointers are that GPU's, and a call only queues work on the stream.
template <class T>
class GpuNtt {
 public:
  GpuNtt() = default;
  GpuNtt(const GpuNtt&) = delete;
  GpuNtt& operator=(const GpuNtt&) = delete;
  virtual ~GpuNtt() = default;

  /// Each share's tables have the class, the length and the order of these. Factors are prepared.
  virtual void run(const NttCall<T>& call, std::span<const Share<GpuNtt>> shares, Stream stream) const = 0;
};

template <class T>
std::unique_ptr<const GpuNtt<T>> make_gpu_ntt(const NttSpec<T>& spec, Device device);

}  // namespace moduli::detail
