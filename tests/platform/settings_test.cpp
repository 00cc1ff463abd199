// Devices, thread counts, instruction sets and memory limits.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <cstdint>

#include "moduli/device.hpp"
#include "moduli/runtime.hpp"
#include "platform/memory.hpp"

namespace moduli {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Device, ParsesItsOwnNames) {
  EXPECT_EQ(Device::parse("cpu"), Device::cpu());
  EXPECT_EQ(to_string(Device::cpu()), "cpu");
  EXPECT_EQ(to_string(Device::cuda(3)), "cuda:3");
  for (const GpuInfo& gpu : gpus()) EXPECT_EQ(Device::parse(to_string(gpu.device)), gpu.device);
}

TEST(Device, RejectsOtherNames) {
  for (const char* name : {"", "gpu", "CPU", "cuda:", "cuda:x", "cuda:0x", "cuda:99999999999"}) {
    EXPECT_THAT([&] { Device::parse(name); },
                ThrowsMessage<std::invalid_argument>(HasSubstr("use cpu, cuda or cuda:N")))
        << name;
  }
}

TEST(Device, AMissingOneIsAnError) {
  for (const Device absent : {Device::cuda(static_cast<int>(gpus().size())), Device::cuda(-1)}) {
    EXPECT_THAT([&] { Device::parse(to_string(absent)); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(": use cpu")));
    EXPECT_THROW(DeviceArray<int>(1, absent), std::invalid_argument);
  }
}

TEST(Device, CopiesThereAndBackAndRefusesWhatDoesNotFit) {
  if (gpus().empty()) GTEST_SKIP() << "no GPU";
  EXPECT_THROW(DeviceArray<char>(2 * gpus().front().memory_bytes), OutOfMemory);
  EXPECT_THROW(DeviceArray<u128>(SIZE_MAX / 4), OutOfMemory);
  const std::vector<int> values = {3, -1, 4};
  EXPECT_EQ(DeviceArray<int>(values).to_host(), values);
}

TEST(Threads, CanBeSetAndRestored) {
  const int by_default = threads();
  set_threads(max_threads);
  EXPECT_THROW(set_threads(max_threads + 1), std::invalid_argument);
  EXPECT_THROW(set_threads(-1), std::invalid_argument);
  EXPECT_EQ(threads(), max_threads);
  set_threads(0);
  EXPECT_EQ(threads(), by_default);
}

TEST(Isa, IsCappedByTheCallerAndByTheCpu) {
  const Isa by_default = isa();
  for (const Isa set : supported_isas()) {
    set_isa(set);
    EXPECT_EQ(isa(), set);
  }
  set_isa(Isa::avx512ifma);
  EXPECT_EQ(isa(), supported_isas().back());
  set_isa(by_default);
}

TEST(Memory, RefusesWhatDoesNotFit) {
  const std::size_t limit = detail::host_memory_limit();
  EXPECT_NO_THROW(detail::require_host_memory(limit, "the job"));
  EXPECT_THAT([&] { detail::require_host_memory(u128{limit} + 1, "the job"); },
              ThrowsMessage<OutOfMemory>(HasSubstr("the job needs")));
  // The size in bytes wraps round to 16.
  EXPECT_THROW(detail::Buffer<u128>((SIZE_MAX >> 4) + 2), OutOfMemory);
}

TEST(Memory, HonoursTheLimitOfTheProcess) {
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_DATA, &before), 0);
  const rlimit lowered{detail::host_memory_limit() / 2, before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_DATA, &lowered), 0);
  EXPECT_EQ(detail::host_memory_limit(), lowered.rlim_cur);
  setrlimit(RLIMIT_DATA, &before);
}

TEST(Memory, BuffersAreAligned) {
  for (const std::size_t size : {1, 1000, 3 << 20}) {
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(detail::Buffer<char>(size).data()) % 64, 0U);
  }
}

TEST(Memory, SizesReadWell) {
  EXPECT_EQ(detail::format_bytes(1023), "1023 bytes");
  EXPECT_EQ(detail::format_bytes(u128{3} << 29), "1.5 GiB");
}

}  // namespace
}  // namespace moduli
