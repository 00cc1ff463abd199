#include "platform/threads.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "moduli/runtime.hpp"

namespace moduli {
namespace {

// Waking a sleeping thread costs about 50 us, so a wait spins for a few times that before it sleeps.
constexpr std::chrono::microseconds spin_time{200};

template <class Ready>
std::uint32_t wait_until(const std::atomic<std::uint32_t>& word, Ready ready) {
  const auto start = std::chrono::steady_clock::now();
  for (;;) {
    const std::uint32_t value = word.load();
    if (ready(value)) return value;
    if (std::chrono::steady_clock::now() - start > spin_time) word.wait(value);
  }
}

class Pool {
 public:
  bool try_acquire() { return !busy_.test_and_set(std::memory_order_acquire); }

  // Needs try_acquire, and undoes it.
  void run(std::size_t count, int workers, detail::Task task, const void* context) {
    workers_ = start_threads(workers);
    task_ = task;
    context_ = context;
    for (int i = 0; i < workers_; ++i) {
      shares_[i].next.store(count * i / workers_, std::memory_order_relaxed);
      shares_[i].end = count * (i + 1) / workers_;
    }
    inside_ = open;
    for (int i = 1; i < workers_; ++i) {
      ++shares_[i].calls;
      shares_[i].calls.notify_one();
    }
    work(0);
    // A thread that has not joined by now is not waited for: on a busy machine it may not be running.
    inside_ -= open;
    wait_until(inside_, [](std::uint32_t inside) { return inside == 0; });

    const std::exception_ptr error = std::move(error_);
    error_ = nullptr;
    failed_.clear();
    busy_.clear(std::memory_order_release);
    if (error) std::rethrow_exception(error);
  }

 private:
  struct alignas(128) Share {
    std::atomic<std::size_t> next{0};
    std::size_t end = 0;
    alignas(64) std::atomic<std::uint32_t> calls{0};
  };
  static constexpr std::uint32_t open = 1U << 30;

  // Returns the workers to be had, the caller included.
  int start_threads(int workers) noexcept {
    try {
      for (; started_ < workers; ++started_) std::thread(&Pool::serve, this, started_).detach();
    } catch (const std::exception&) {
      return started_;  // The process is at its limit of threads.
    }
    return workers;
  }

  [[noreturn]] void serve(int worker) {
    // Once a task has failed, or the caller has been interrupted, the others stop at their next poll.
    static thread_local const Pool* own = this;
    const detail::Interruptible abandons([] {
      if (own->failed_.test()) throw std::runtime_error("abandoned");
    });
    for (std::uint32_t seen = 0;;) {
      seen = wait_until(shares_[worker].calls, [seen](std::uint32_t calls) { return calls != seen; });
      if (!join()) continue;
      if (worker < workers_) work(worker);
      if (--inside_ == 0) inside_.notify_one();
    }
  }

  bool join() {
    std::uint32_t inside = inside_.load();
    while (inside >= open && !inside_.compare_exchange_weak(inside, inside + 1)) {
    }
    return inside >= open;
  }

  void work(int worker) noexcept {
    try {
      for (int i = 0; i < workers_; ++i) {
        Share& share = shares_[(worker + i) % workers_];
        while (share.next.load(std::memory_order_relaxed) < share.end &&
               !failed_.test(std::memory_order_relaxed)) {
          if (worker == 0) detail::poll();
          const std::size_t index = share.next.fetch_add(1, std::memory_order_relaxed);
          if (index < share.end) task_(context_, index, worker);
        }
      }
    } catch (...) {
      if (!failed_.test_and_set()) error_ = std::current_exception();
    }
  }

  std::array<Share, max_threads> shares_;
  std::atomic<std::uint32_t> inside_{0};  // Threads at work, plus `open` while more may join.
  std::atomic_flag busy_;
  std::atomic_flag failed_;
  int started_ = 1;
  int workers_ = 0;
  detail::Task task_ = nullptr;
  const void* context_ = nullptr;
  std::exception_ptr error_;
};

// Never destroyed: its threads outlive main. The child of a fork has none of them, so it starts afresh.
Pool& pool() {
  static Pool* const instance = [] {
    pthread_atfork(nullptr, nullptr, [] { new (&pool()) Pool; });
    return new Pool;
  }();
  return *instance;
}

int default_threads() {
  const char* variable = std::getenv("MODULI_THREADS");
  const std::string_view text = variable != nullptr ? variable : "";
  if (text.empty()) {
    cpu_set_t cores;
    const bool known = sched_getaffinity(0, sizeof cores, &cores) == 0;
    return known ? CPU_COUNT(&cores) : max_threads;  // It fails only where the cores overflow the set.
  }
  int count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc() || end != text.end() || count < 1 || count > max_threads) {
    throw std::invalid_argument("MODULI_THREADS is '" + std::string(text) + "': use a number from 1 to " +
                                std::to_string(max_threads));
  }
  return count;
}

std::atomic<int> chosen_threads{0};

thread_local int single_threaded = 0;
thread_local void (*interrupt_check)() = nullptr;
thread_local std::chrono::steady_clock::time_point next_check;

}  // namespace

int threads() {
  if (single_threaded != 0) return 1;
  if (const int count = chosen_threads.load(std::memory_order_relaxed)) return count;
  static const int by_default = default_threads();
  return by_default;
}

void set_threads(int count) {
  if (count < 0 || count > max_threads) {
    throw std::invalid_argument("cannot use " + std::to_string(count) + " threads: use 1 to " +
                                std::to_string(max_threads) + ", or 0 for the default");
  }
  chosen_threads = count;
}

detail::Interruptible::Interruptible(void (*check)()) : previous_(std::exchange(interrupt_check, check)) {}

detail::Interruptible::~Interruptible() { interrupt_check = previous_; }

detail::SingleThreaded::SingleThreaded() { ++single_threaded; }

detail::SingleThreaded::~SingleThreaded() { --single_threaded; }

bool detail::SingleThreaded::here() { return single_threaded != 0; }

void detail::poll() {
  if (interrupt_check == nullptr) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_check) return;
  next_check = now + std::chrono::milliseconds(50);
  interrupt_check();
}

void detail::run_tasks(std::size_t count, int workers, Task task, const void* context) {
  if (pool().try_acquire()) {
    pool().run(count, static_cast<int>(std::min<std::size_t>(count, std::min(workers, max_threads))), task,
               context);
  } else {
    for (std::size_t index = 0; index < count; ++index) {
      poll();
      task(context, index, 0);
    }
  }
}

}  // namespace moduli
