// Runs the work in a folder of the test's own, and reads the results.
#pragma once

#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "gimps/work.hpp"
#include "support/folder.hpp"

namespace moduli::gimps {

class WorkFixture : public testing::Test, protected test::Folder {
 protected:
  WorkFixture() {
    options_.devices = {Device::cpu()};
    options_.notice = [this](const std::string& text) { notices_.push_back(text); };
  }

  [[nodiscard]] std::vector<nlohmann::json> results(const std::string& name = "results.json.txt") const {
    std::vector<nlohmann::json> objects;
    std::ifstream file(path() / name);
    for (std::string line; std::getline(file, line);) objects.push_back(nlohmann::json::parse(line));
    return objects;
  }

  /// Each result as "LL 127 P".
  [[nodiscard]] std::vector<std::string> outline(const std::string& name = "results.json.txt") const {
    std::vector<std::string> lines;
    for (const nlohmann::json& result : results(name)) {
      lines.push_back(result.value("worktype", "") + ' ' + result.at("exponent").dump() + ' ' +
                      result.value("status", ""));
    }
    return lines;
  }

  void run() const { work(path(), options_); }

  WorkOptions options_;
  std::vector<std::string> notices_;
};

}  // namespace moduli::gimps
