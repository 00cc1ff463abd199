// The examples in docs/cli.md print what it shows.
#include <fstream>

#include "cli/shell.hpp"

namespace moduli::test {
namespace {

TEST_F(Shell, TheManualsExamplesAreTrue) {
  std::ifstream manual(MODULI_CLI_MANUAL);
  std::string script = "set -e\n";
  std::string shown;
  bool in_example = false;
  for (std::string line; std::getline(manual, line);) {
    if (line.starts_with("```")) {
      in_example = line == "```console";
    } else if (in_example && line.starts_with("$ ")) {
      script += line.substr(2) + '\n';
    } else if (in_example) {
      shown += line + '\n';
    }
  }
  ASSERT_NE(shown, "");
  const Outcome outcome = run(script);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, shown);
}

}  // namespace
}  // namespace moduli::test
