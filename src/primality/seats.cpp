#include "primality/seats.hpp"

#include "mersenne/costs.hpp"
#include "moduli/core/prime.hpp"

namespace moduli::detail {
namespace {

// Above this, a few tests at once would push each other out of the cache, and one can keep a device busy.
constexpr std::uint64_t largest_shared_exponent = 1 << 23;

// With fewer, the host's part of a test on a GPU takes about as long as the whole test on a core.
constexpr std::uint64_t fewest_batched_squarings = 20'000;

// A resident test takes one seat, and there are no more of them than an H100 has multiprocessors.
constexpr int gpu_seats = 128;

// Any other test needs a queue of work, of which a GPU has at most this many.
constexpr int gpu_queues = 32;

}  // namespace

Seats::Seats(const std::vector<Device>& devices, std::optional<mersenne::Engine> engine)
    : automatic_(devices.empty()), engine_(engine) {
  for (const Device device : devices) add(device);
  if (automatic_) add(Device::cpu());
}

void Seats::add(Device device) {
  require(device);
  tables_.push_back({device, device.is_cuda() ? gpu_seats : threads()});
}

bool Seats::is_batched(std::uint64_t exponent, Device gpu) const {
  if (engine_.value_or(mersenne::fastest_engine(gpu)) != mersenne::Engine::doubles) return false;
  if constexpr (MODULI_CUDA) return weighted::is_resident(static_cast<std::uint32_t>(exponent), gpu);
  return false;
}

// Tests that are too small by themselves are worth a GPU together, once the scan has shown itself to be long.
bool Seats::is_worth_a_gpu(std::uint64_t exponent, std::uint64_t squarings, bool alone) const {
  const bool is_long = !alone && core_seconds_ > 2 * gpu_start_seconds * threads();
  if (is_long && squarings >= fewest_batched_squarings && (tables_.size() > 1 || !gpus().empty()) &&
      is_batched(exponent, Device::cuda()))
    return true;
  return mersenne::fastest_device(exponent, squarings).is_cuda();
}

std::optional<Seat> Seats::take(std::uint64_t exponent, std::uint64_t squarings, bool alone) {
  const bool worth_a_gpu = automatic_ && is_prime(exponent) && is_worth_a_gpu(exponent, squarings, alone);
  if (worth_a_gpu && tables_.size() == 1) {
    for (const GpuInfo& gpu : gpus()) add(gpu.device);
  }
  const bool whole = alone || (exponent > largest_shared_exponent && is_prime(exponent));
  // The emptiest. The CPU takes what is worth a GPU only while those are full, and only if it is small.
  const auto rank = [&](const Table& table) {
    return std::pair(worth_a_gpu && !table.device.is_cuda(), static_cast<double>(table.taken) / table.seats);
  };
  const auto sharing_at = [&](const Table& table) {
    // A composite exponent is answered at once.
    const bool needs_a_queue =
        table.device.is_cuda() && is_prime(exponent) && !is_batched(exponent, table.device);
    return whole ? 1 : needs_a_queue ? gpu_queues : table.seats;
  };
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    const Table& table = tables_[i];
    const bool suits = !automatic_ || (table.device.is_cuda() ? worth_a_gpu : !(worth_a_gpu && whole));
    const bool has_room = suits && table.taken + table.seats / sharing_at(table) <= table.seats;
    if (has_room && (!best || rank(table) < rank(tables_[*best]))) best = i;
  }
  if (!best) return std::nullopt;
  Table& table = tables_[*best];
  const int sharers = sharing_at(table);
  table.taken += table.seats / sharers;
  if (is_prime(exponent))
    core_seconds_ += squaring_seconds(static_cast<double>(exponent)) * static_cast<double>(squarings);
  const bool free_choice = automatic_ && alone && tables_.size() <= 2;
  return Seat{*best, free_choice ? std::nullopt : std::optional(table.device), sharers};
}

void Seats::leave(const Seat& seat) {
  Table& table = tables_[seat.table];
  table.taken -= table.seats / seat.sharing;
}

}  // namespace moduli::detail
