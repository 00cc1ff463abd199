#include "ntt/cache.hpp"

#include <pthread.h>

#include <list>
#include <mutex>
#include <tuple>
#include <unordered_map>

#include "ntt/spec.hpp"

namespace moduli::detail {
namespace {

template <class T>
class PlanCache {
 public:
  /// Never destroyed, since its plans hold GPU memory. A thread of the parent may have held any of its locks
  /// at a fork, so the child starts afresh.
  static PlanCache& instance() {
    static PlanCache* const cache = [] {
      pthread_atfork(nullptr, nullptr, [] { new (&instance()) PlanCache; });
      return new PlanCache;
    }();
    return *cache;
  }

  using Plan = std::shared_ptr<const NttPlan<T>>;
  using Key =
      std::tuple<std::size_t, u128, Wrap, Order, std::optional<AnyInteger>, AnyInteger, DefaultRoot, Isa>;

  Plan find(const Key& key) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(key);
    if (found == entries_.end()) return nullptr;
    const auto& [plan, place] = found->second;
    if (place != recent_.end()) recent_.splice(recent_.begin(), recent_, place);
    return plan;
  }

  /// Returns the key's plan, which another thread may have added first.
  Plan add(const Key& key, const Plan& plan) {
    const std::lock_guard lock(mutex_);
    if (const auto found = entries_.find(key); found != entries_.end()) return found->second.plan;
    entries_.emplace(key, Entry{plan, recent_.insert(recent_.begin(), key)});
    bytes_ += table_bytes(plan);
    while (recent_.size() > fewest_plans && (recent_.size() > most_plans || bytes_ > most_bytes)) {
      const auto oldest = entries_.find(recent_.back());
      // One that is in use stays: its call may yet be captured, and repeating that would make it again.
      if (oldest->second.plan.use_count() > 1) {
        recent_.splice(recent_.begin(), recent_, oldest->second.place);
        break;
      }
      recent_.pop_back();
      bytes_ -= table_bytes(oldest->second.plan);
      oldest->second.place = recent_.end();
      if (!oldest->second.plan->is_captured()) entries_.erase(oldest);
    }
    return plan;
  }

 private:
  // A program may take turns with a few calls of any size.
  static constexpr std::size_t fewest_plans = 6;
  static constexpr std::size_t most_plans = 1024;
  static constexpr std::size_t most_bytes = std::size_t{512} << 20;

  /// About, on a GPU. The CPU's are no larger.
  static std::size_t table_bytes(const Plan& plan) {
    const std::size_t length = plan->spec().length;
    return (!is_direct(length) ? 16 * length : length >> 20 == 0 ? 4 * length : length / 8) * sizeof(T);
  }

  struct Entry {
    Plan plan;
    typename std::list<Key>::iterator place;  // The end, for one that stays only for a graph.
  };
  struct Hash {
    std::size_t operator()(const Key& key) const noexcept {
      return std::get<0>(key) + static_cast<std::size_t>(std::get<1>(key));
    }
  };

  std::mutex mutex_;
  std::unordered_map<Key, Entry, Hash> entries_;
  std::list<Key> recent_;
  std::size_t bytes_ = 0;
};

}  // namespace

template <class T>
std::shared_ptr<const NttPlan<T>> cached_plan(std::size_t length, AnyModulus prime, const NttOptions& options,
                                              DefaultRoot choice) {
  PlanCache<T>& cache = PlanCache<T>::instance();
  const typename PlanCache<T>::Key key{length,       prime.max(),   options.wrap, options.order,
                                       options.root, options.shift, choice,       isa()};
  if (auto plan = cache.find(key)) return plan;
  NttOptions chosen = options;
  if (choice == DefaultRoot::any)
    chosen.root = any_root(options.wrap == Wrap::negacyclic ? 2 * length : length, prime.max() + 1);
  return cache.add(key, std::make_shared<const NttPlan<T>>(checked_spec<T>(length, prime, chosen)));
}

template std::shared_ptr<const NttPlan<std::uint32_t>> cached_plan(std::size_t, AnyModulus, const NttOptions&,
                                                                   DefaultRoot);
template std::shared_ptr<const NttPlan<std::uint64_t>> cached_plan(std::size_t, AnyModulus, const NttOptions&,
                                                                   DefaultRoot);
template std::shared_ptr<const NttPlan<u128>> cached_plan(std::size_t, AnyModulus, const NttOptions&,
                                                          DefaultRoot);

}  // namespace moduli::detail
