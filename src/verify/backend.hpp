// What the checker needs from a device.
#pragma once

#include <memory>

#include "verify/job.hpp"
#include "verify/source.hpp"
#include "verify/verify.hpp"

namespace moduli::verify {

struct Backend {
  std::size_t batch_size;
  int workers;
  std::shared_ptr<char> (*allocate)(std::size_t bytes);
  void (*copy)(void* to, const void* from, std::size_t bytes);  ///< To or from the host.
  void (*generate)(const Job& job);
  Tally (*judge)(const Job& job, std::size_t from);
  void (*run_core)(const Batch& batch);
  void (*run_vendor)(const Batch& batch);
  Subject (*load)(const Source& source, Device device);
};

Backend cpu_backend();
/// Makes that GPU the current one.
Backend cuda_backend(Device device);

inline Backend backend_for(Device device) { return device.is_cuda() ? cuda_backend(device) : cpu_backend(); }

void run_core_on_cpu(const Batch& batch);
void run_vendor_on_cpu(const Batch& batch);

}  // namespace moduli::verify
