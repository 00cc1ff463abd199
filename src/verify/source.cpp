#include "verify/source.hpp"

#include <cerrno>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <system_error>

namespace moduli::verify {
namespace {

// NVRTC knows the C functions with no header, but not their macros. A call of round inside candidate::round
// is a call of itself, which would hang.
constexpr const char* preamble = R"(
#include "moduli/core/config.hpp"
#ifdef __CUDACC_RTC__
#define INFINITY __builtin_bit_cast(float, 0x7F800000)
#define NAN __builtin_bit_cast(float, 0x7FC00000)
#define M_PI 3.14159265358979323846
#else
#include <math.h>
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic error "-Winfinite-recursion"
#endif
)";

}  // namespace

Source source_from(const std::filesystem::path& file, std::string text) {
  if (constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF"; text.starts_with(byte_order_mark)) {
    text.erase(0, byte_order_mark.size());
  }
  std::ostringstream unit;
  unit << preamble << "#line 1 " << std::quoted(file.string()) << '\n'
       << text << "\n#include \"verify/entry.hpp\"\n";
  return {file, unit.str()};
}

Source read_source(const std::filesystem::path& file) {
  std::ifstream stream(file == "-" ? "/dev/stdin" : file);
  std::string text;
  for (std::string line; std::getline(stream, line);) text += line + '\n';
  if (!stream.eof()) {
    throw std::system_error(errno, std::generic_category(),
                            "--of takes moduli, vendor or a file, and cannot read '" + file.string() + "'");
  }
  return source_from(file, text);
}

std::vector<Header> embedded_headers() {
  return {
#include "embedded_headers.inc"
  };
}

}  // namespace moduli::verify
