// The report of `moduli verify`, as a table or as JSON.
#pragma once

#include <string>

#include "verify/verify.hpp"

namespace moduli::cli {

struct VerifyRow {
  std::string of;
  Device device;
  verify::Overload overload;
  verify::Cases cases;
  verify::Report report = {};
  double seconds = 0;
};

void print_verify_heading(const std::string& of, Device device);
void print_verify_row(const VerifyRow& row, bool json);

}  // namespace moduli::cli
