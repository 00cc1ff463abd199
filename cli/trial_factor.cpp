#include "cli/command.hpp"
#include "cli/long_job.hpp"
#include "cli/number.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "moduli/factoring.hpp"

namespace moduli::cli {
namespace {

void run(const Arguments& arguments) {
  const std::uint64_t p = arguments.number("P", 2, UINT32_MAX);
  const std::string bits = arguments.text("--bits");
  const std::size_t dots = bits.find("..");
  const bool has_start = dots != std::string::npos;
  const u128 from =
      has_start ? parse_bounded(bits.substr(0, dots), "A in --bits", 0, mersenne::max_factor_bits) : 0;
  const u128 to =
      parse_bounded(has_start ? bits.substr(dots + 2) : bits, "B in --bits", from, mersenne::max_factor_bits);
  mersenne::Checkpoints checkpoints(checkpoint_folder(arguments), checkpoint_seconds(arguments));
  std::optional<Progress> bar;
  const auto show = [&](u128 done, u128 total) {
    stop_if_asked();
    const auto capped = [](u128 count) {
      return static_cast<std::uint64_t>(std::min<u128>(count, UINT64_MAX));
    };
    if (!bar) bar.emplace("M" + std::to_string(p), "candidates", capped(total), capped(done));
    bar->update(capped(done));
  };
  catch_stop_signals();
  const std::vector<u128> factors =
      mersenne::trial_factor(p, u128{1} << from, u128{1} << to, {arguments.device, show, &checkpoints, warn});
  print_result(true, {{"exponent", p}, {"factors", decimals(factors)}}, "");
  checkpoints.discard();
}

}  // namespace

Command trial_factor_command() {
  using enum Option::Count;
  return {"trial-factor",
          "Every prime factor of 2^P-1 in a range",
          {{"P", required, "A prime below 2^32"},
           {"--bits", required, "From 2^A to below 2^B, with B up to 95. B alone starts at 1.", "A..B"},
           dir_option(),
           checkpoint_every_option()},
          {"66362159 --bits 49", "136279841 --bits 70..71 --device cuda"},
          run};
}

}  // namespace moduli::cli
