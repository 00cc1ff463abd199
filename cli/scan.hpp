// The scan of exponents behind the commands mersenne and perfect.
#pragma once

#include <functional>
#include <vector>

#include "cli/command.hpp"
#include "cli/test_record.hpp"

namespace moduli::cli {

/// The options of every scan, and then the command's own.
std::vector<Option> scan_options(Option own);

/// Calls `show` for each exponent in the order asked for, with a new result or the one that --out has.
void run_scan(const Arguments& arguments, const std::function<void(const TestRecord&)>& show);

}  // namespace moduli::cli
