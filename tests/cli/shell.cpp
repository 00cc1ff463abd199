#include "cli/shell.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace moduli::test {

Shell::Shell() {
  std::string name = testing::TempDir() + "moduli-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make a folder like " + name);
  folder_ = name;
}

Shell::~Shell() { std::filesystem::remove_all(folder_); }

Outcome Shell::run(const std::string& script) const {
  write(".script", "PATH='" MODULI_CLI_DIR "':$PATH\n" + script);
  const std::string command =
      "cd '" + folder_.string() + "' && bash -o pipefail .script </dev/null >.out 2>.err";
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
}

void Shell::write(const std::string& name, const std::string& text) const {
  std::ofstream(folder_ / name) << text;
}

std::string Shell::read(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(folder_ / name).rdbuf();
  return text.str();
}

void Shell::expect_lines(const std::string& script, std::string words) const {
  std::replace(words.begin(), words.end(), ' ', '\n');
  const Outcome outcome = run(script);
  EXPECT_EQ(outcome.status, 0) << script;
  EXPECT_EQ(outcome.out, words + '\n') << script;
  EXPECT_EQ(outcome.err, "") << script;
}

void Shell::expect_refusal(const std::string& script, const std::string& part) const {
  const Outcome outcome = run(script);
  EXPECT_EQ(outcome.status, 2) << script;
  EXPECT_EQ(outcome.out, "") << script;
  EXPECT_THAT(outcome.err, testing::HasSubstr(part)) << script;
}

INSTANTIATE_TEST_SUITE_P(On, CliOnDevice, testing::Values("cpu", "cuda"),
                         [](const auto& instance) { return instance.param; });

}  // namespace moduli::test
