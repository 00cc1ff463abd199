// The computation that leads from a line of worktodo.txt to its next result.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "gimps/work.hpp"
#include "gimps/worktodo.hpp"

namespace moduli::gimps {

struct Finding {
  /// Not yet signed: see result_line.hpp.
  std::string result;
  Fate fate;
  /// The name of its folder of checkpoints, which is to be removed once the result is safe.
  std::string checkpoints;
};

/// The name of the file with the start value of Cert work.
std::string cert_file_name(std::uint32_t exponent);

/// Does the P-1 that a test's line asks for first, or else the line's own work. It resumes from checkpoints.
/// Of the callbacks it calls `progress` and `notice`.
Finding run_job(const Assignment& work, const std::filesystem::path& folder, std::optional<Device> device,
                const WorkOptions& options);

}  // namespace moduli::gimps
