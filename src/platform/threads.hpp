// The thread pool.
#pragma once

#include <cstddef>

namespace moduli::detail {

/// While it lives, long work on this thread calls `check` about twenty times a second, and so ends if it
/// throws.
class Interruptible {
 public:
  explicit Interruptible(void (*check)());
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();

 private:
  void (*previous_)();
};

/// While it lives, threads() is 1 on this thread: for one of many jobs that each have a core.
class SingleThreaded {
 public:
  SingleThreaded();
  SingleThreaded(const SingleThreaded&) = delete;
  SingleThreaded& operator=(const SingleThreaded&) = delete;
  ~SingleThreaded();

  /// Whether one lives on this thread.
  static bool here();
};

/// A place where work may be interrupted. parallel_for has one between its calls.
void poll();

using Task = void (*)(const void* context, std::size_t index, int worker);
void run_tasks(std::size_t count, int workers, Task task, const void* context);

/// Calls body(index, worker) once for each index below count, and returns when all are done.
/// `worker` is below `workers` and no two running calls share it, so it can select scratch space.
/// A worker starts on its own share of the indices, the same in every call, and then helps the others.
/// While the pool serves another call the caller does all the work, so a body must never wait for another.
/// The first exception is rethrown.
template <class Body>
void parallel_for(std::size_t count, int workers, const Body& body) {
  if (count <= 1 || workers <= 1) {
    for (std::size_t index = 0; index < count; ++index) {
      if (index > 0) poll();
      body(index, 0);
    }
    return;
  }
  const Task task = [](const void* context, std::size_t index, int worker) {
    (*static_cast<const Body*>(context))(index, worker);
  };
  run_tasks(count, workers, task, &body);
}

}  // namespace moduli::detail
