#include "cli/bench.hpp"

#include "cli/command.hpp"

namespace moduli::cli {
namespace {

void run(const Arguments& arguments) {
  std::vector<Device> devices = {arguments.device.value_or(Device::cpu())};
  if (!arguments.device && !gpus().empty()) devices.push_back(Device::cuda());
  Benchmarks rows;
  for (const Device device : devices) {
    add_product_benchmarks(rows, device);
    add_array_benchmarks(rows, device);
    add_real_benchmarks(rows, device);
    add_random_benchmarks(rows, device);
    add_transform_benchmarks(rows, device);
    add_mersenne_benchmarks(rows, device);
  }
  run_benchmarks(rows, arguments.text("FILTER"), arguments.json);
}

}  // namespace

Command bench_command() {
  return {"bench",
          "Time the library on this machine",
          {{"FILTER", Option::Count::optional, "Run only the rows with this in their name"}},
          {"mulmod", "ntt --threads 1", "--device cuda --json"},
          run};
}

}  // namespace moduli::cli
