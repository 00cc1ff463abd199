// How a command describes itself and gets its arguments. Only main.cpp knows the parser.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "moduli/device.hpp"

namespace moduli::cli {

struct Option {
  enum class Count { flag, optional, required, one_or_more, any_number };

  std::string name;  ///< "--root", or "FILE" for a positional one.
  Count count;
  std::string help;
  std::string value_name = {};            ///< Shown after the name in the help.
  std::vector<std::string> choices = {};  ///< If there are any, the value must be one of them.
};

struct Arguments {
  std::map<std::string, std::vector<std::string>> given;  ///< By Option::name.
  bool json = false;
  std::optional<Device> device;  ///< Known to be present. Empty if the command is to choose.

  [[nodiscard]] bool has(const std::string& name) const { return given.contains(name); }
  /// For a job that the CPU finishes before a GPU has started.
  [[nodiscard]] Device device_or_cpu() const { return device.value_or(Device::cpu()); }
  /// Empty if the option was not given.
  [[nodiscard]] std::string text(const std::string& name) const;
  /// The value of an option that was given, in any form that parse_number takes.
  [[nodiscard]] std::uint64_t number(const std::string& name, std::uint64_t least, std::uint64_t most) const;
};

/// `run` reports trouble by throwing: CheckFailed gives exit status 1, and anything else 2.
struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::vector<std::string> examples;  ///< Each follows "moduli NAME " in the help.
  void (*run)(const Arguments&);
};

Command info_command();
Command mulmod_command();
Command powmod_command();
Command invmod_command();
Command isprime_command();
Command factor_command();
Command primes_command();
Command ntt_command();
Command extend_command();
Command convolve_command();
Command multiply_command();
Command square_command();
Command convert_base_command();
Command rescale_command();
Command automorphism_command();
Command mersenne_command();
Command perfect_command();
Command trial_factor_command();
Command pm1_command();
Command proof_command();
Command work_command();
Command random_command();
Command verify_command();
Command bench_command();

}  // namespace moduli::cli
