#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/scan.hpp"

namespace moduli::cli {
namespace {

void run(const Arguments& arguments) {
  run_scan(arguments, [&](const TestRecord& record) {
    print_result(arguments.json, fields_of(record), summary(record));
  });
}

}  // namespace

Command mersenne_command() {
  return {"mersenne",
          "Test whether 2^P-1 is prime",
          scan_options({"--known-factors", Option::Count::optional,
                        "Run PRP on what is left of 2^P-1 after division by these", "F,..."}),
          {"44497", "2..5000 --out results.csv", "86243 --proof-power 6", "1013 --known-factors 6079",
           "136279841 --method ll --iterations 1000 --device cuda"},
          run};
}

}  // namespace moduli::cli
