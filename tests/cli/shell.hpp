// Runs the real command line from a shell, in a folder of the test's own.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "moduli/device.hpp"

namespace moduli::test {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

class Shell : public testing::Test {
 protected:
  Shell();
  ~Shell() override;

  /// In bash, with pipefail, and with `moduli` on the PATH.
  [[nodiscard]] Outcome run(const std::string& script) const;
  void write(const std::string& name, const std::string& text) const;
  [[nodiscard]] std::string read(const std::string& name) const;

  /// Status 0, nothing on standard error, and these words on standard output, one a line.
  void expect_lines(const std::string& script, std::string words) const;
  /// Status 2, nothing on standard output, and this text in the message.
  void expect_refusal(const std::string& script, const std::string& part) const;

 private:
  std::filesystem::path folder_;
};

/// Its tests run once on each device.
class CliOnDevice : public Shell, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "cuda" && gpus().empty()) GTEST_SKIP() << "no GPU";
  }
  const std::string moduli_ = "moduli --device " + GetParam();
};

}  // namespace moduli::test
