// Operands and outputs for timing the floating functions.
#pragma once

#include <bit>
#include <memory>
#include <random>

#include "cli/benchmark.hpp"
#include "moduli/angles.hpp"
#include "moduli/ieee.hpp"

namespace moduli::cli {

enum class Operands { everyday, angles, any_bits };

/// Four arrays of n, one after another. Everyday ones are within 1000 of zero, and then from 0.1 to 10.
template <class T>
std::vector<T> real_operands(Operands kind, std::size_t n) {
  std::mt19937_64 random(n);
  std::vector<T> values(4 * n);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double unit = static_cast<double>(random() >> 11) * 0x1p-53;
    const double everyday = i < n ? 2000 * unit - 1000 : 0.1 + 9.9 * unit;
    values[i] = kind == Operands::any_bits
                    ? std::bit_cast<T>(static_cast<typename detail::Format<T>::Bits>(random()))
                    : static_cast<T>(kind == Operands::angles ? 6.28 * unit - 3.14 : everyday);
  }
  return values;
}

template <class T>
std::string real_row_name(const std::string& function, Operands kind, int log_size) {
  return function + (sizeof(T) == 4 ? "/float" : "/double") +
         (kind == Operands::any_bits ? "/any bits" : "/everyday") + "/2^" + std::to_string(log_size);
}

}  // namespace moduli::cli
