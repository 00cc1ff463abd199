#include "gimps/work.hpp"

#include "cli/command.hpp"
#include "cli/long_job.hpp"
#include "cli/output.hpp"
#include "gimps/proof.hpp"
#include "gimps/result_line.hpp"

namespace moduli::cli {
namespace {

std::vector<Device> devices_for(const Arguments& arguments) {
  if (arguments.device) return {*arguments.device};
  std::vector<Device> devices;
  for (const GpuInfo& gpu : gpus()) devices.push_back(gpu.device);
  if (devices.size() == 1) devices.clear();  // Then each job takes the faster of it and the CPU.
  return devices;
}

void run(const Arguments& arguments) {
  StageBar bar;
  gimps::WorkOptions options{.devices = devices_for(arguments),
                             .checkpoint_seconds = checkpoint_seconds(arguments),
                             .memory = stage2_memory(arguments),
                             .engine = chosen_engine(arguments),
                             .check_stop = stop_if_asked,
                             .progress = [&](auto... state) { bar.show(state...); },
                             .notice = warn,
                             .reported =
                                 [&](const std::string& line) {
                                   write_output((arguments.json ? line : gimps::summary_of(line)) + '\n');
                                 }};
  if (arguments.has("--proof-power"))
    options.proof_power = static_cast<int>(arguments.number("--proof-power", 0, gimps::max_proof_power));
  catch_stop_signals();
  gimps::work(arguments.has("DIR") ? arguments.text("DIR") : ".", options);
}

}  // namespace

Command work_command() {
  using enum Option::Count;
  return {"work",
          "Do the GIMPS work in worktodo.txt, and report it in results.json.txt",
          {{"DIR", optional, "The folder of those files (default: the current one)"},
           {"--proof-power", optional,
            "For PRP tests; 0 makes no proof (default: the usual one for the exponent)", "K"},
           checkpoint_every_option(),
           memory_option(),
           engine_option()},
          {"", "gimps --device cuda:1 --proof-power 9 --memory 8000"},
          run};
}

}  // namespace moduli::cli
