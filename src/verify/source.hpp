// A user's source file, compiled at run time.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "verify/verify.hpp"

namespace moduli::verify {

struct Source {
  std::filesystem::path file;
  std::string unit;  ///< The file's text, between what it may assume and the entry points.

  /// Where its own headers are.
  [[nodiscard]] std::string folder() const { return std::filesystem::absolute(file).parent_path(); }
};

Source source_from(const std::filesystem::path& file, std::string text);
Source read_source(const std::filesystem::path& file);

struct Header {
  std::string name;
  std::string text;
};

/// moduli's core and what entry.hpp needs. The program carries them, so it needs no checkout.
std::vector<Header> embedded_headers();
std::vector<Header> nvrtc_standard_headers();

/// With $CXX, or c++. The compiler's messages go to standard error.
Subject load_on_cpu(const Source& source, Device device);

/// With NVRTC, which needs no GPU. `architecture` is 90 for sm_90.
std::string compile_for_gpu(const Source& source, int architecture);
Subject load_on_gpu(const Source& source, Device device);

}  // namespace moduli::verify
