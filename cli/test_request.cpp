#include "cli/test_request.hpp"

#include <algorithm>
#include <stdexcept>

#include "cli/number.hpp"
#include "gimps/proof.hpp"

namespace moduli::cli {
namespace {

using mersenne::Method;
using mersenne::Status;

std::vector<std::string> parse_factors(const std::string& text) {
  std::vector<mpz_class> factors;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.size(), text.find(',', start));
    factors.push_back(parse_number(text.substr(start, end - start), "--known-factors"));
    start = end + 1;
  }
  std::sort(factors.begin(), factors.end());
  std::vector<std::string> texts(factors.size());
  std::ranges::transform(factors, texts.begin(), [](const mpz_class& factor) { return factor.get_str(); });
  return texts;
}

}  // namespace

TestRequest::TestRequest(const Arguments& arguments) {
  if (arguments.has("--iterations")) {
    iterations = arguments.number("--iterations", 0, UINT64_MAX);
    method = Method::ll;
  }
  if (arguments.has("--method")) method = arguments.text("--method") == "ll" ? Method::ll : Method::prp;
  for (const std::string name : {"--proof-power", "--known-factors"}) {
    if (!arguments.has(name)) continue;
    if (iterations || method == Method::ll) {
      throw std::invalid_argument(name + " needs a whole PRP test: leave out " +
                                  (iterations ? "--iterations" : "--method ll"));
    }
    method = Method::prp;
  }
  if (arguments.has("--proof-power"))
    proof_power = arguments.number("--proof-power", 1, gimps::max_proof_power);
  if (arguments.has("--known-factors")) known_factors = parse_factors(arguments.text("--known-factors"));
}

bool TestRequest::is_answered_by(const TestRecord& record) const {
  if (record.known_factors.value_or(std::vector<std::string>()) != known_factors) return false;
  if (iterations) {
    const std::uint64_t whole = method == Method::ll ? record.exponent - 2 : record.exponent;
    return record.is(*method) && record.iterations == std::min(*iterations, whole) && !record.res64.empty();
  }
  if (record.is(Status::partial)) return false;
  if (record.is(Method::exponent) || record.exponent_factor) return true;
  if (!method) return !record.is(Status::probable_prime);
  return record.is(*method) && (!proof_power || record.proof_power == proof_power);
}

}  // namespace moduli::cli
