#include "mersenne/cuda_shuttles.hpp"

#include <algorithm>
#include <cstring>

namespace moduli::detail::weighted::cuda {
namespace {

constexpr std::size_t hold_bytes = std::size_t{8} << 20;
constexpr std::size_t most_parcels = 256;
constexpr std::size_t first_offset = most_parcels * sizeof(std::uint32_t);

std::size_t room_for(const Parcel& parcel) { return (parcel.bytes.size() + 127) / 128 * 128; }

}  // namespace

// A sender that finds a shuttle free flies it, with all the parcels that are waiting.
void Shuttles::send(const Parcel& parcel) {
  Route& route = parcel.brief ? brief_ : lengthy_;
  Sender self{parcel};
  std::unique_lock lock(mutex_);
  route.waiting.push_back(&self);
  const auto wake_next = [&route] {
    if (!route.waiting.empty()) route.waiting.front()->wake.notify_one();
  };
  while (!self.back) {
    const auto shuttle = std::ranges::find(route.shuttles, false, &Shuttle::away);
    if (self.aboard || shuttle == route.shuttles.end()) {
      self.wake.wait(lock);
      continue;
    }
    std::vector<Sender*> senders;
    for (std::size_t used = first_offset; !route.waiting.empty() && senders.size() < most_parcels;) {
      used += room_for(route.waiting.front()->parcel);
      if (used > hold_bytes) break;
      senders.emplace_back(route.waiting.front())->aboard = true;
      route.waiting.pop_front();
    }
    shuttle->away = true;
    wake_next();
    lock.unlock();
    std::exception_ptr error;
    try {
      fly(*shuttle, senders);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    shuttle->away = false;
    wake_next();
    for (Sender* sender : senders) {
      sender->error = error;
      sender->back = true;
      sender->wake.notify_one();
    }
  }
  if (self.error) std::rethrow_exception(self.error);
}

void Shuttles::fly(Shuttle& shuttle, const std::vector<Sender*>& senders) const {
  if (!shuttle.hold) {
    void* memory = nullptr;
    check(cudaHostAlloc(&memory, hold_bytes, cudaHostAllocMapped));
    shuttle.hold.reset(static_cast<std::byte*>(memory));
  }
  std::byte* hold = shuttle.hold.get();
  auto* offsets = reinterpret_cast<std::uint32_t*>(hold);
  std::size_t shared_bytes = 0;
  for (std::size_t i = 0, used = first_offset; i < senders.size(); ++i) {
    const Parcel& parcel = senders[i]->parcel;
    offsets[i] = static_cast<std::uint32_t>(used);
    std::memcpy(hold + used, parcel.bytes.data(), parcel.bytes.size());
    used += room_for(parcel);
    shared_bytes = std::max(shared_bytes, parcel.shared_bytes);
  }
  launch_(hold, senders.size(), shared_bytes, shuttle.queue.stream());
  shuttle.queue.finish(!senders.front()->parcel.brief);
  for (std::size_t i = 0; i < senders.size(); ++i) {
    std::memcpy(senders[i]->parcel.bytes.data(), hold + offsets[i], senders[i]->parcel.returned);
  }
}

}  // namespace moduli::detail::weighted::cuda
