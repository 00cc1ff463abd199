#include "cli/command.hpp"
#include "cli/output.hpp"
#include "moduli/runtime.hpp"
#include "platform/gpu_census.hpp"
#include "platform/memory.hpp"

namespace moduli::cli {
namespace {

void run(const Arguments& arguments) {
  std::vector<std::string> devices = {to_string(Device::cpu())};
  std::vector<std::string> gpu_names;
  std::string gpu_lines;
  for (const GpuInfo& gpu : gpus()) {
    devices.push_back(to_string(gpu.device));
    gpu_names.push_back(gpu.name);
    gpu_lines += "\n                 " + devices.back() + ", " + gpu.name + ", " +
                 detail::format_bytes(gpu.memory_bytes);
  }
  if (gpu_names.empty()) gpu_lines = " (no GPU: " + detail::gpu_census().why_none + ")";
  const std::string release(version());
  const std::string set(to_string(isa()));
  print_result(
      arguments.json,
      {{"version", release}, {"devices", devices}, {"gpus", gpu_names}, {"isa", set}, {"threads", threads()}},
      "version          " + release + "\ndevices          cpu" + gpu_lines + "\ninstruction set  " + set +
          "\nthreads          " + std::to_string(threads()));
}

}  // namespace

Command info_command() {
  return {"info", "The version, devices, instruction set and threads", {}, {"", "--json"}, run};
}

}  // namespace moduli::cli
