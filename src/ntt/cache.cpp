#include "ntt/cache.hpp"

#include <pthread.h>

#include <algorithm>
#include <list>
#include <mutex>
#include <tuple>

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
    if (const auto found = std::ranges::find(recent_, key, &Entry::key); found != recent_.end()) {
      recent_.splice(recent_.begin(), recent_, found);
      return found->plan;
    }
    const auto found = std::ranges::find(captured_, key, &Entry::key);
    return found != captured_.end() ? found->plan : nullptr;
  }

  void add(const Key& key, const Plan& plan) {
    const std::lock_guard lock(mutex_);
    recent_.push_front({key, plan});
    total_length_ += plan->spec().length;
    while (recent_.size() > fewest_plans && (recent_.size() > most_plans || total_length_ > most_points)) {
      total_length_ -= recent_.back().plan->spec().length;
      if (recent_.back().plan->is_captured()) captured_.push_back(recent_.back());
      recent_.pop_back();
    }
  }

 private:
  // One convolution's transforms always stay, or repeating it would make them all again.
  static constexpr std::size_t fewest_plans = 6;
  static constexpr std::size_t most_plans = 64;
  static constexpr std::size_t most_points = std::size_t{1} << 26;

  struct Entry {
    Key key;
    Plan plan;
  };

  std::mutex mutex_;
  std::list<Entry> recent_;
  std::list<Entry> captured_;
  std::size_t total_length_ = 0;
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
  auto plan =
      std::make_shared<const NttPlan<T>>(checked_spec<T>(length, prime, chosen), options.wrap, Device::cpu());
  cache.add(key, plan);
  return plan;
}

template std::shared_ptr<const NttPlan<std::uint32_t>> cached_plan(std::size_t, AnyModulus, const NttOptions&,
                                                                   DefaultRoot);
template std::shared_ptr<const NttPlan<std::uint64_t>> cached_plan(std::size_t, AnyModulus, const NttOptions&,
                                                                   DefaultRoot);
template std::shared_ptr<const NttPlan<u128>> cached_plan(std::size_t, AnyModulus, const NttOptions&,
                                                          DefaultRoot);

}  // namespace moduli::detail
