#include "cli/command.hpp"
#include "cli/long_job.hpp"
#include "cli/output.hpp"
#include "moduli/factoring.hpp"
#include "moduli/mersenne.hpp"

namespace moduli::cli {
namespace {

void run(const Arguments& arguments) {
  const std::uint64_t p = arguments.number("P", 2, mersenne::max_exponent);
  const std::uint64_t b1 = arguments.number("--b1", 2, mersenne::max_b1);
  const std::uint64_t b2 = arguments.has("--b2") ? arguments.number("--b2", 0, mersenne::max_b2) : b1;
  const std::optional<std::uint64_t> memory = stage2_memory(arguments);
  mersenne::Checkpoints checkpoints(checkpoint_folder(arguments), checkpoint_seconds(arguments));
  StageBar bar;
  std::string stage;
  catch_stop_signals();
  const mersenne::Pm1Result result = mersenne::pm1(
      p, {b1, b2},
      {.device = arguments.device,
       .progress = [&](std::uint64_t done, std::uint64_t total) { bar.show(p, stage, done, total); },
       .checkpoints = &checkpoints,
       .notice = warn,
       .stage = [&](std::string_view name) { stage = name; },
       .memory = memory,
       .engine = chosen_engine(arguments)});
  print_result(
      true,
      {{"exponent", p}, {"factors", result.factors}, {"b1", result.bounds.b1}, {"b2", result.bounds.b2}}, "");
  checkpoints.discard();
}

}  // namespace

Command pm1_command() {
  using enum Option::Count;
  return {"pm1",
          "Factors of 2^P-1 by Pollard's P-1 method",
          {{"P", required, "A prime up to 2^31"},
           {"--b1", required, "The bound of the first stage", "B1"},
           {"--b2", optional, "The bound of the second stage (default: no second stage)", "B2"},
           dir_option(),
           checkpoint_every_option(),
           memory_option(),
           engine_option()},
          {"12251 --b1 1000 --b2 30000", "86212169 --b1 10000 --b2 3*10^5 --device cuda"},
          run};
}

}  // namespace moduli::cli
