// The standard headers that a user's source may include on a GPU, where NVRTC has none.
#include <limits>
#include <sstream>

#include "verify/source.hpp"

namespace moduli::verify {
namespace {

/// Brings functions that NVRTC has built in into namespace std. The toolkit's <cmath> lacks many.
std::string in_std(const std::string& names) {
  std::istringstream list(names);
  std::string text = "namespace std {\n";
  for (std::string name; list >> name;) text += "using ::" + name + ";\n";
  return text + "}\n";
}

std::string from_toolkit(const std::string& name) {
  return "#include <cuda/std/" + name + ">\nnamespace std { using namespace ::cuda::std; }\n";
}

template <class T>
std::string limit_macros(const std::string& prefix, const char* suffix) {
  using Limits = std::numeric_limits<T>;
  std::ostringstream text;
  const auto define = [&](const char* name) -> std::ostream& {
    return text << "\n#define " << prefix << name << ' ';
  };
  define("_MANT_DIG") << Limits::digits << std::hexfloat;
  define("_MAX_EXP") << Limits::max_exponent;
  define("_MIN_EXP") << Limits::min_exponent;
  define("_MAX") << Limits::max() << suffix;
  define("_MIN") << Limits::min() << suffix;
  define("_TRUE_MIN") << Limits::denorm_min() << suffix;
  define("_EPSILON") << Limits::epsilon() << suffix;
  return text.str() + '\n';
}

constexpr const char* math_functions =
    "abs acos asin atan atan2 ceil copysign cos exp exp2 fabs fdim floor fma fmax fmin fmod frexp hypot "
    "ilogb "
    "isfinite isinf isnan ldexp llrint llround log log2 logb lrint lround modf nan nearbyint nextafter pow "
    "remainder remquo rint round scalbn signbit sin sqrt tan trunc";

constexpr const char* min_and_max = R"(
#pragma once
namespace std {
template <class T> constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
}
)";

}  // namespace

std::vector<Header> nvrtc_standard_headers() {
  std::vector<Header> headers = {{"algorithm", min_and_max}};
  for (const char* name : {"array", "bit", "concepts", "limits", "numbers", "type_traits", "utility"}) {
    headers.push_back({name, from_toolkit(name)});
  }
  const std::vector<Header> from_c = {
      {"math", in_std(math_functions)},
      {"stdlib", in_std("abs labs llabs")},
      {"string", in_std("memcpy memset")},
      {"float", limit_macros<float>("FLT", "f") + limit_macros<double>("DBL", "")},
      {"assert", ""},
      {"limits", from_toolkit("climits")},
      {"stddef", from_toolkit("cstddef")},
      {"stdint", from_toolkit("cstdint")}};
  for (const auto& [name, text] : from_c) {
    headers.push_back({"c" + name, text});
    headers.push_back({name + ".h", text});
  }
  return headers;
}

}  // namespace moduli::verify
