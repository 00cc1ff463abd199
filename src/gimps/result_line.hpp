// The lines of results.json.txt.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gimps/assignment.hpp"
#include "gimps/proof.hpp"
#include "moduli/factoring.hpp"

namespace moduli::gimps {

// Each is a JSON object with the fields of its work type.
std::string ll_result(const mersenne::TestResult& result);
std::string prp_result(const Assignment& work, const ProvenTest& test);
std::string trial_factor_result(const Assignment& work, const std::vector<u128>& factors);
std::string pm1_result(const Assignment& work, const mersenne::Pm1Result& result);
std::string cert_result(const Assignment& work, const Certificate& certificate);

/// One of those with the program, the time and, unless it is empty, the assignment id.
std::string signed_result(const std::string& result, const std::string& aid);

/// A sentence for a person.
std::string summary_of(const std::string& result);

}  // namespace moduli::gimps
