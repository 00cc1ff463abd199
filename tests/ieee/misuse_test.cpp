// Calls that must not compile, beside ones that must: with the host's compiler, and with NVRTC.
#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#if MODULI_CUDA
#include <nvrtc.h>
#endif

namespace moduli::test {
namespace {

using Compiles = bool (*)(const std::string& source);

void check_calls(Compiles compiles) {
  const auto source = [](const std::string& call) {
    return "#include <moduli/core/angles.hpp>\n#include <moduli/core/ieee.hpp>\nusing namespace moduli;\n"
           "struct Length { MODULI_FN operator double() const { return 1; } };\n"
           "MODULI_FN double call(double x, float f, double* px, float* pf, int* pi, long* pl) { return " +
           call + "; }\n";
  };
  EXPECT_TRUE(compiles(source(
      "ieee::fmod(x, 2) + ieee::remquo(x, f, pi) + ieee::modf(f, pf) + ieee::modf(x, px) + ieee::lround(f) + "
      "ieee::rint(x) + angles::delta_r(x, x, f, f) + angles::wrap(f) + angles::signed_angle(f, f, f, f)")));
  for (const char* call :
       {"ieee::fmod(px, x)", "ieee::remainder(x, Length{})", "ieee::lrint(pi)", "ieee::trunc(Length{})",
        "angles::wrap(pf)", "angles::phi(Length{}, x)", "ieee::remquo(x, x, pl)", "ieee::remquo(x, x, px)",
        "ieee::modf(x, pf)", "ieee::modf(f, px)", "ieee::modf(x, pi)"}) {
    EXPECT_FALSE(compiles(source(call))) << call;
  }
}

bool host_compiles(const std::string& source, const std::string& flags) {
  const std::string command =
      "'" MODULI_CXX "' -std=c++20 -fsyntax-only -I'" MODULI_INCLUDE "' -x c++ - 2>/dev/null " + flags;
  FILE* compiler = popen(command.c_str(), "w");
  std::fputs(source.c_str(), compiler);
  return pclose(compiler) == 0;
}

TEST(Misuse, TheHostCompilerRejectsIt) {
  check_calls([](const std::string& source) { return host_compiles(source, ""); });
}

TEST(Misuse, FastMathStopsOnlyTheFloatingFunctions) {
  EXPECT_TRUE(host_compiles("#include <moduli/core.hpp>\nauto x = moduli::mulmod(2, 3, 5);", "-ffast-math"));
  EXPECT_FALSE(
      host_compiles("#include <moduli/core.hpp>\nauto x = moduli::ieee::fmod(2, 3);", "-ffast-math"));
}

#if MODULI_CUDA
TEST(Misuse, NvrtcRejectsIt) {
  check_calls([](const std::string& call) {
    const std::string source =
        "#include <moduli/core.hpp>\n" + call +
        "__global__ void kernel(double* x, float* f, int* i) { *x = call(*x, *f, x, f, i, nullptr); }";
    nvrtcProgram program = nullptr;
    EXPECT_EQ(nvrtcCreateProgram(&program, source.c_str(), "user.cu", 0, nullptr, nullptr), NVRTC_SUCCESS);
    const char* options[] = {"-std=c++20", "-I" MODULI_INCLUDE};
    const nvrtcResult result = nvrtcCompileProgram(program, 2, options);
    nvrtcDestroyProgram(&program);
    return result == NVRTC_SUCCESS;
  });
}
#endif

}  // namespace
}  // namespace moduli::test
