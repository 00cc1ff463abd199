// Parses the command line, runs one command, and turns its outcome into an exit status.
#include <CLI/CLI.hpp>
#include <sstream>
#include <stdexcept>

#include "cli/command.hpp"
#include "cli/number.hpp"
#include "cli/output.hpp"
#include "moduli/runtime.hpp"

namespace moduli::cli {
namespace {

std::vector<Command> all_commands() {
  return {
      info_command(),         mulmod_command(),       powmod_command(),       invmod_command(),
      isprime_command(),      factor_command(),       primes_command(),       ntt_command(),
      extend_command(),       convolve_command(),     multiply_command(),     square_command(),
      convert_base_command(), rescale_command(),      automorphism_command(), mersenne_command(),
      perfect_command(),      trial_factor_command(), pm1_command(),          proof_command(),
      work_command(),         random_command(),       verify_command(),       bench_command(),
  };
}

std::vector<Option> with_common_options(std::vector<Option> options) {
  using enum Option::Count;
  options.push_back({"--json", flag, "Print one JSON object a line"});
  options.push_back({"--threads", optional, "CPU threads (default: all that the process may use)", "N"});
  options.push_back({"--device", optional, "cpu, cuda or cuda:N (default: the fastest for the job)", "NAME"});
  return options;
}

void declare(CLI::App& app, const Option& option, Arguments& arguments) {
  using enum Option::Count;
  auto& given = arguments.given;
  if (option.count == flag) {
    app.add_flag_callback(
        option.name, [&given, name = option.name] { given[name] = {}; }, option.help);
    return;
  }
  const auto store = [&given, name = option.name](const CLI::results_t& values) {
    given[name] = values;
    return true;
  };
  CLI::Option* declared = app.add_option(option.name, CLI::callback_t(store), option.help);
  declared->type_name(option.value_name)->required(option.count == required || option.count == one_or_more);
  if (option.count == one_or_more || option.count == any_number)
    declared->expected(1, -1)->allow_extra_args();
  if (!option.choices.empty()) declared->check(CLI::IsMember(option.choices));
}

std::string examples_of(const Command& command, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(most, command.examples.size()); ++i) {
    text += "\n  moduli " + command.name + (command.examples[i].empty() ? "" : " ") + command.examples[i];
  }
  return text;
}

void declare(CLI::App& app, const std::vector<Command>& commands, Arguments& arguments) {
  app.set_version_flag("--version", "moduli " + std::string(version()));
  for (const Option& option : with_common_options({})) declare(app, option, arguments);
  std::string examples;
  for (const Command& command : commands) {
    CLI::App& parser = *app.add_subcommand(command.name, command.summary)->group("Commands");
    for (const Option& option : with_common_options(command.options)) declare(parser, option, arguments);
    parser.footer("Examples:" + examples_of(command, command.examples.size()));
    examples += examples_of(command, 1);
  }
  app.require_subcommand(0, 1);
  app.footer(
      "A number is decimal, 0x hexadecimal, or a form such as 2^61-1. A FILE of - is standard input.\n"
      "Exit status: 0 done, 1 a check failed, 2 bad usage or input.\n\nExamples:" +
      examples);
}

// Says what is wrong with the command line, and what would work.
std::string usage_error(const CLI::App& app, const std::vector<Command>& commands, const std::string& cause) {
  std::string names;
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) {
      return cause + "\nFor example:" + examples_of(command, 1) + "\nSee moduli " + command.name + " --help.";
    }
    names += (names.empty() ? "" : ", ") + command.name;
  }
  return cause + "\nUse one of the commands " + names + ". See moduli --help.";
}

void run(int argc, char** argv) {
  const std::vector<Command> commands = all_commands();
  Arguments arguments;
  CLI::App app("Exact modular arithmetic, with the same bits on every CPU and GPU.", "moduli");
  declare(app, commands, arguments);
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command");
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) throw std::invalid_argument(usage_error(app, commands, error.what()));
    std::ostringstream help;
    app.exit(error, help);
    write_output(help.str());
    return;
  }
  arguments.json = arguments.has("--json");
  if (arguments.has("--threads")) {
    set_threads(static_cast<int>(arguments.number("--threads", 1, max_threads)));
  }
  if (arguments.has("--device")) arguments.device = Device::parse(arguments.text("--device"));
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) command.run(arguments);
  }
}

}  // namespace
}  // namespace moduli::cli

int main(int argc, char** argv) {
  moduli::cli::exit_if_numbers_outgrow_memory();
  return moduli::cli::exit_status_of([&] { moduli::cli::run(argc, argv); });
}
