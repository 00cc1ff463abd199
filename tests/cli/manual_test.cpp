// The console examples in the docs print what they show.
#include <fstream>

#include "cli/shell.hpp"

namespace moduli::test {
namespace {

// In what is shown, "..." stands for any text.
bool matches(std::string_view shown, std::string_view printed) {
  const std::size_t dots = shown.find("...");
  if (dots == std::string_view::npos) return shown == printed;
  if (!printed.starts_with(shown.substr(0, dots))) return false;
  for (std::size_t resumed = dots; resumed <= printed.size(); ++resumed) {
    if (matches(shown.substr(dots + 3), printed.substr(resumed))) return true;
  }
  return false;
}

class Manual : public Shell, public testing::WithParamInterface<std::string> {};

TEST_P(Manual, HasTrueExamples) {
  std::ifstream manual(MODULI_DOCS "/" + GetParam() + ".md");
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
  EXPECT_TRUE(matches(shown, outcome.out)) << "shown:\n" << shown << "printed:\n" << outcome.out;
}

INSTANTIATE_TEST_SUITE_P(Page, Manual, testing::Values("cli", "gimps", "mersenne", "scanning"),
                         [](const auto& page) { return page.param; });

}  // namespace
}  // namespace moduli::test
