// A job's state as a file. The format is in docs/mersenne.md.
#pragma once

#include <gmpxx.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "platform/files.hpp"

namespace moduli::detail {

/// Natural numbers, whose meaning is the job's.
using State = std::vector<mpz_class>;

/// Gives a state's numbers one at a time, so that they need not all be in memory.
using Put = std::function<void(const mpz_class&)>;
using Snapshot = std::function<void(const Put&)>;

void write_checkpoint(AtomicFile& file, const std::string& job, const Snapshot& snapshot);

/// Empty if the file is damaged, or is another job's. A sound one of a later version is an error.
std::optional<State> read_checkpoint(const File& file, const std::string& job);

}  // namespace moduli::detail
