#include "gimps/result_line.hpp"

#include <ctime>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>

#include "moduli/number_theory.hpp"
#include "moduli/runtime.hpp"

namespace moduli::gimps {
namespace {

using Json = nlohmann::ordered_json;

std::string hexadecimal(std::uint64_t value, int digits = 16) {
  std::ostringstream text;
  text << std::hex << std::setfill('0') << std::setw(digits) << value;
  return text.str();
}

std::string error_code(std::uint32_t errors) { return hexadecimal(errors, 8); }

std::string timestamp() {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::ostringstream text;
  text << std::put_time(gmtime_r(&now, &utc), "%Y-%m-%d %H:%M:%S");
  return text.str();
}

Json start(const char* status, std::uint32_t exponent, const char* worktype) {
  return {{"status", status}, {"exponent", exponent}, {"worktype", worktype}};
}

Json start_test(const mersenne::TestResult& result, const char* worktype, std::uint64_t res64_of_prime) {
  Json line = start(result.status == mersenne::Status::composite ? "C" : "P", result.exponent, worktype);
  line["res64"] = hexadecimal(result.res64.value_or(res64_of_prime));  // 2^2 - 1 needs no test.
  return line;
}

Json start_factoring(const Assignment& work, const char* worktype, const std::vector<std::string>& factors) {
  Json line = start(factors.empty() ? "NF" : "F", work.exponent, worktype);
  if (!factors.empty()) line["factors"] = factors;
  return line;
}

std::string factors_found(const Json& line) {
  if (!line.contains("factors")) return " has no factor";
  std::string list;
  for (const Json& factor : line["factors"]) list += (list.empty() ? "" : ", ") + factor.get<std::string>();
  return (line["factors"].size() == 1 ? " has the factor " : " has the factors ") + list;
}

}  // namespace

std::string ll_result(const mersenne::TestResult& result) {
  Json line = start_test(result, "LL", 0);
  line["fft-length"] = result.words;
  line["shift-count"] = result.shift;
  line["error-code"] = error_code(result.errors);
  return line.dump();
}

std::string prp_result(const Assignment& work, const ProvenTest& test) {
  const mersenne::TestResult& result = test.result;
  Json line = start_test(result, "PRP-3", 1);
  line["residue-type"] = work.known_factors.empty() ? 1 : 5;
  std::string res2048 = line["res64"];
  for (std::size_t i = 1; i < result.res2048.size(); ++i) res2048.insert(0, hexadecimal(result.res2048[i]));
  line["res2048"] = res2048;
  line["fft-length"] = result.words;
  line["errors"] = {{"gerbicz", result.errors}};
  if (!work.known_factors.empty()) line["known-factors"] = work.known_factors;
  if (test.proof) {
    line["proof"] = {{"version", proof_version},
                     {"power", test.proof->power},
                     {"hashsize", proof_hash_bits},
                     {"md5", test.proof->md5}};
  }
  return line.dump();
}

std::string trial_factor_result(const Assignment& work, const std::vector<u128>& factors) {
  std::vector<std::string> decimals;
  for (const u128 factor : factors) decimals.push_back(to_string(factor));
  Json line = start_factoring(work, "TF", decimals);
  line["bitlo"] = static_cast<int>(work.factored_bits);
  line["bithi"] = work.target_bits;
  line["rangecomplete"] = true;
  return line.dump();
}

std::string pm1_result(const Assignment& work, const mersenne::Pm1Result& result) {
  Json line = start_factoring(work, "P-1", result.factors);
  line["b1"] = result.bounds.b1;
  line["b2"] = result.bounds.b2;
  line["fft-length"] = result.words;
  return line.dump();
}

std::string cert_result(const Assignment& work, const Certificate& certificate) {
  Json line = start("C", work.exponent, "Cert");
  line["sha3-hash"] = certificate.sha3_hash;
  line["squarings"] = work.squarings;
  line["fft-length"] = certificate.words;
  line["shift-count"] = 0;
  line["error-code"] = error_code(certificate.errors);
  return line.dump();
}

std::string signed_result(const std::string& result, const std::string& aid) {
  Json line = Json::parse(result);
  line["program"] = {{"name", "moduli"}, {"version", std::string(version())}};
  line["timestamp"] = timestamp();
  if (!aid.empty()) line["aid"] = aid;
  return line.dump();
}

std::string summary_of(const std::string& result) {
  const Json line = Json::parse(result);
  const auto field = [&](const char* name) {
    const Json& value = line.at(name);
    return value.is_string() ? value.get<std::string>() : value.dump();
  };
  const std::string number = "M" + field("exponent");
  const std::string worktype = field("worktype");
  if (worktype == "TF")
    return number + factors_found(line) + " from 2^" + field("bitlo") + " to 2^" + field("bithi");
  if (worktype == "P-1")
    return number + factors_found(line) + " by P-1 with B1 = " + field("b1") + ", B2 = " + field("b2");
  if (worktype == "Cert") return number + " has the certificate " + field("sha3-hash");
  const std::string verdict = field("status") == "C" ? "composite"
                              : worktype == "LL"     ? "prime"
                                                     : "a probable prime";
  return (line.contains("known-factors") ? "The cofactor of " : "") + number + " is " + verdict + " (" +
         worktype + ", res64 " + field("res64") + ")";
}

}  // namespace moduli::gimps
