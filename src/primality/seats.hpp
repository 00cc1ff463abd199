// Which device a scan's next test gets, and how much of it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "mersenne/engine.hpp"
#include "moduli/mersenne.hpp"

namespace moduli::detail {

/// What P-1's second stage may take by default on a shared device.
inline constexpr std::uint64_t shared_seat_bytes = std::uint64_t{128} << 20;

struct Seat {
  std::size_t table = 0;
  /// Empty where each stage of the test may choose its own.
  std::optional<Device> device;
  /// The tests that the device takes at once if all are like this one.
  int sharing = 1;
};

class Seats {
 public:
  /// With no devices, the CPU and the GPUs, which are not started before a test is worth one.
  Seats(const std::vector<Device>& devices, std::optional<mersenne::Engine> engine);

  /// Empty until enough seats are left. A test that is `alone` in its scan gets a whole device.
  std::optional<Seat> take(std::uint64_t exponent, std::uint64_t squarings, bool alone);
  void leave(const Seat& seat);

 private:
  struct Table {
    Device device;
    int seats;
    int taken = 0;
  };

  void add(Device device);
  [[nodiscard]] bool is_batched(std::uint64_t exponent, Device gpu) const;
  [[nodiscard]] bool is_worth_a_gpu(std::uint64_t exponent, std::uint64_t squarings, bool alone) const;

  std::vector<Table> tables_;
  bool automatic_;
  std::optional<mersenne::Engine> engine_;
  double core_seconds_ = 0;  // Of the tests so far.
};

}  // namespace moduli::detail
