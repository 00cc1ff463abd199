#include "primality/seats.hpp"

#include "moduli/core/prime.hpp"

namespace moduli::detail {
namespace {

// Above this, a few tests at once would push each other out of the cache, and one can keep a device busy.
constexpr std::uint64_t largest_shared_exponent = 1 << 23;

// The most queues of work that a GPU has.
constexpr int gpu_seats = 32;

}  // namespace

Seats::Seats(const std::vector<Device>& devices) : automatic_(devices.empty()) {
  for (const Device device : devices) add(device);
  if (automatic_) add(Device::cpu());
}

void Seats::add(Device device) {
  require(device);
  tables_.push_back({device, device.is_cuda() ? gpu_seats : threads()});
}

std::optional<Seat> Seats::take(std::uint64_t exponent, std::uint64_t squarings, bool alone) {
  const bool worth_a_gpu =
      automatic_ && is_prime(exponent) && mersenne::fastest_device(exponent, squarings).is_cuda();
  if (worth_a_gpu && tables_.size() == 1) {
    for (const GpuInfo& gpu : gpus()) add(gpu.device);
  }
  const bool whole = alone || (exponent > largest_shared_exponent && is_prime(exponent));
  // The emptiest. The CPU takes what is worth a GPU only while those are full, and only if it is small.
  const auto rank = [&](const Table& table) {
    return std::pair(worth_a_gpu && !table.device.is_cuda(), static_cast<double>(table.taken) / table.seats);
  };
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    const Table& table = tables_[i];
    const bool suits = !automatic_ || (table.device.is_cuda() ? worth_a_gpu : !(worth_a_gpu && whole));
    const bool has_room = whole ? table.taken == 0 : table.taken < table.seats;
    if (suits && has_room && (!best || rank(table) < rank(tables_[*best]))) best = i;
  }
  if (!best) return std::nullopt;
  Table& table = tables_[*best];
  table.taken += whole ? table.seats : 1;
  const bool free_choice = automatic_ && alone && tables_.size() <= 2;
  return Seat{*best, free_choice ? std::nullopt : std::optional(table.device), whole ? 1 : table.seats};
}

void Seats::leave(const Seat& seat) {
  Table& table = tables_[seat.table];
  table.taken -= table.seats / seat.sharing;
}

}  // namespace moduli::detail
