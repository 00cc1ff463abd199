#include "platform/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <fstream>
#include <sstream>

#include "moduli/runtime.hpp"

namespace moduli::detail {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20;

// No process is limited to less, so smaller jobs skip the system calls.
constexpr std::size_t always_fits = std::size_t{4} << 20;

}  // namespace

std::size_t host_memory_limit() {
  std::size_t limit = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::size_t bytes = 0; std::ifstream(path) >> bytes) limit = std::min(limit, bytes);
  }
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit own{}; getrlimit(resource, &own) == 0) limit = std::min<std::size_t>(limit, own.rlim_cur);
  }
  return limit;
}

void require_host_memory(u128 bytes, std::string_view job) {
  // Reading the limits takes tens of microseconds, so they are read again only for more than has fitted.
  static std::atomic<std::size_t> fitted = always_fits;
  if (bytes <= fitted) return;
  if (const std::size_t limit = host_memory_limit(); bytes > limit) {
    throw OutOfMemory(std::string(job) + " needs " + format_bytes(bytes) +
                      " of memory, and this process may use " + format_bytes(limit) +
                      ": use a smaller size, or a machine with more memory");
  }
  fitted = static_cast<std::size_t>(bytes);
}

std::string format_bytes(u128 bytes) {
  constexpr std::array units = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
  std::ostringstream text;
  text.precision(unit == 0 ? 0 : 1);
  text << std::fixed << amount << ' ' << units.at(unit);
  return text.str();
}

void* allocate_aligned(std::size_t count, std::size_t element_bytes) {
  const u128 wanted = u128{count} * element_bytes;
  require_host_memory(wanted, "an array");
  const auto bytes = static_cast<std::size_t>(wanted);
  const bool huge = bytes >= huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? huge_page : cache_line, bytes) != 0) {
    throw OutOfMemory("no room for another " + format_bytes(bytes) +
                      " of memory: use a smaller size, or free some memory");
  }
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);  // Only advice: a refusal costs speed alone.
  return memory;
}

std::shared_ptr<std::byte> allocate_scratch(std::size_t count, std::size_t element_bytes) {
  // A block starts with its size. Smaller ones are kept by malloc.
  static std::atomic<std::size_t*> kept = nullptr;
  constexpr std::size_t most_kept = std::size_t{256} << 20;
  const u128 bytes = u128{count} * element_bytes;
  if (bytes < huge_page || bytes > most_kept)
    return {static_cast<std::byte*>(allocate_aligned(count, element_bytes)), std::free};
  std::size_t* block = kept.exchange(nullptr);
  if (block == nullptr || *block < bytes) {
    std::free(block);
    block = static_cast<std::size_t*>(allocate_aligned(static_cast<std::size_t>(bytes) + cache_line, 1));
    *block = static_cast<std::size_t>(bytes);
  }
  return {reinterpret_cast<std::byte*>(block) + cache_line,
          [block](std::byte* /*spent*/) { std::free(kept.exchange(block)); }};
}

}  // namespace moduli::detail
