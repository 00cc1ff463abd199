// Runs one test body on every back end.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "moduli/device.hpp"
#include "moduli/runtime.hpp"

namespace moduli::test {

struct Backend {
  std::string name;
  Device device;
  Isa isa;
  int threads;
};

/// GoogleTest would print its bytes, padding included.
inline void PrintTo(const Backend& backend, std::ostream* out) { *out << backend.name; }

inline std::vector<Backend> all_backends() {
  const Isa best = supported_isas().back();
  return {{"scalar", Device::cpu(), Isa::scalar, 1},
          {"avx2", Device::cpu(), Isa::avx2, 1},
          {"avx512f", Device::cpu(), Isa::avx512f, 1},
          {"avx512ifma", Device::cpu(), Isa::avx512ifma, 1},
          {"threads", Device::cpu(), best, 3},  // An odd count, so that shares are uneven.
          {"cuda", Device::cuda(), best, 1}};
}

/// Selects the back end, or reports the test as skipped where the machine lacks it.
class BackendTest : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (device().is_cuda() && gpus().empty()) GTEST_SKIP() << "no GPU";
    if (GetParam().isa > supported_isas().back()) GTEST_SKIP() << "this CPU lacks " << GetParam().name;
    set_isa(GetParam().isa);
    set_threads(GetParam().threads);
  }
  void TearDown() override {
    set_isa(previous_isa_);
    set_threads(0);
  }
  static Device device() { return GetParam().device; }

 private:
  Isa previous_isa_ = isa();
};

}  // namespace moduli::test

#define MODULI_ON_EVERY_BACKEND(Suite)                                                   \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::ValuesIn(::moduli::test::all_backends()), \
                           [](const auto& instance) { return instance.param.name; })
