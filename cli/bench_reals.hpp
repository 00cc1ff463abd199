// Operands and sides for timing the floating functions.
#pragma once

#include <bit>
#include <memory>

#include "cli/bench_operand.hpp"
#include "cli/benchmark.hpp"
#include "platform/memory.hpp"

/// A call of every overload of that name.
#define MODULI_CALL(name) [](auto... x) { return name(x...); }

namespace moduli::cli {

/// Everyday ones are within 1000 of zero, over divisors from 0.1 to 10. Angles are within pi of zero.
enum class Operands { everyday, angles, any_bits };

template <class T>
class RealSides {
 public:
  /// Adds a row of sides(RealSides), on arrays of 2^log_size.
  template <class Sides>
  static void add(Benchmarks& rows, const std::string& name, Operands kind, int log_size, Device device,
                  Sides sides) {
    const std::size_t n = std::size_t{1} << log_size;
    rows.push_back({name + (sizeof(T) == 4 ? "/float" : "/double") +
                        (kind == Operands::any_bits ? "/any bits" : "/everyday") + "/2^" +
                        std::to_string(log_size),
                    "element", static_cast<double>(n), [=] { return sides(RealSides(kind, n, device)); }});
  }

  /// call(x..., out), on spans that start on cache lines.
  template <int Count, class Call>
  Side on_arrays(const std::string& name, Call call) const {
    return {name, [*this, call](std::size_t repeats) {
              values_->repeat(
                  repeats, [&](auto all) { call_on(call, all, std::make_integer_sequence<int, Count>{}); });
            }};
  }

 private:
  RealSides(Operands kind, std::size_t n, Device device) : n_(n) {
    std::mt19937_64 random(n);
    std::vector<T> values(5 * n + 64);
    // Drawing them all would take longer than timing them.
    constexpr std::size_t period = 100'003;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (i >= period && (i < n || i >= n + period)) {
        values[i] = values[i - period];
        continue;
      }
      const double unit = static_cast<double>(random() >> 11) * 0x1p-53;
      const double everyday = i < n ? 2000 * unit - 1000 : 0.1 + 9.9 * unit;
      values[i] = kind == Operands::any_bits
                      ? std::bit_cast<T>(static_cast<typename detail::Format<T>::Bits>(random()))
                      : static_cast<T>(kind == Operands::angles ? 6.28 * unit - 3.14 : everyday);
    }
    values_ = std::make_shared<Operand<T>>(std::move(values), device);
  }

  template <class Call, class Span, int... I>
  void call_on(const Call& call, Span all, std::integer_sequence<int, I...> /*operands*/) const {
    const std::size_t lead = detail::elements_before_line(all.data(), sizeof(T));
    call(all.subspan(lead + I * n_, n_)..., all.subspan(lead + 4 * n_, n_));
  }

  std::size_t n_;
  std::shared_ptr<Operand<T>> values_;
};

}  // namespace moduli::cli
