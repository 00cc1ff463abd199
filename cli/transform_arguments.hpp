// What the commands that transform a file have in common.
#pragma once

#include <optional>
#include <vector>

#include "cli/command.hpp"
#include "moduli/ntt.hpp"

namespace moduli::cli {

/// FILE, --mod, --length and --columns, and then the command's own.
std::vector<Option> with_transform_file_options(const std::vector<Option>& own);

Option order_option(const std::string& help);
std::optional<Order> order_of(const Arguments& arguments);
Option wrap_option(const std::string& help);
std::optional<Wrap> wrap_of(const Arguments& arguments);

struct TransformArguments {
  /// An option that the command does not declare keeps its default.
  explicit TransformArguments(const Arguments& arguments);

  std::vector<u128> primes;
  NttOptions options;
};

}  // namespace moduli::cli
