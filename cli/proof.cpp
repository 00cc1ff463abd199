#include "gimps/proof.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <system_error>
#include <utility>

#include "cli/command.hpp"
#include "cli/long_job.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/test_record.hpp"
#include "platform/files.hpp"

namespace moduli::cli {
namespace {

// The check needs a file's size, which a pipe lacks. So a copy that has no name takes the pipe's place.
std::string standard_input_as_file() {
  const detail::File copy(std::filesystem::temp_directory_path(), O_RDWR | O_TMPFILE);
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), stdin)) {
    copy.write_at(copy.size(), std::as_bytes(std::span(block).first(count)));
  }
  if (std::ferror(stdin) != 0 || dup2(copy.descriptor(), STDIN_FILENO) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot read standard input");
  }
  return "/dev/stdin";
}

void run(const Arguments& arguments) {
  const std::string file = arguments.text("FILE") == "-" ? standard_input_as_file() : arguments.text("FILE");
  mersenne::Checkpoints checkpoints(checkpoint_folder(arguments), checkpoint_seconds(arguments));
  std::optional<Progress> bar;
  std::uint64_t bar_total = 0;
  const auto show = [&](std::uint64_t done, std::uint64_t total) {
    stop_if_asked();
    if (std::exchange(bar_total, total) != total) bar.emplace(file, "steps", total, done);
    bar->update(done);
  };
  catch_stop_signals();
  const gimps::Verdict verdict = gimps::verify_proof(file, {.device = arguments.device,
                                                            .progress = show,
                                                            .checkpoints = &checkpoints,
                                                            .notice = warn,
                                                            .engine = chosen_engine(arguments)});
  checkpoints.discard();
  Fields fields = {{"exponent", std::uint64_t{verdict.exponent}},
                   {"power", std::int64_t{verdict.power}},
                   {"valid", !verdict.flaw}};
  if (verdict.flaw) {
    fields.emplace_back("flaw", *verdict.flaw);
    if (arguments.json) print_result(true, fields, "");
    throw CheckFailed(file + " is a false proof: " + *verdict.flaw);
  }
  const TestRecord claim = record_of(verdict.result, verdict.known_factors);
  fields.insert(fields.end(), {{"status", claim.status}, {"res64", claim.res64}, {"res2048", claim.res2048}});
  if (claim.known_factors) fields.emplace_back("known_factors", *claim.known_factors);
  print_result(arguments.json, fields,
               file + " proves that " + statement(claim) + " (res64 " + claim.res64 + ")");
}

}  // namespace

Command proof_command() {
  return {"proof",
          "Check the proof of a PRP test",
          {{"FILE", Option::Count::required, "A proof in GIMPS's format"},
           dir_option(),
           checkpoint_every_option(),
           engine_option()},
          {"86243-6.proof"},
          run};
}

}  // namespace moduli::cli
