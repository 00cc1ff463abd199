#include "cli/bench_random.hpp"

#include "cli/bench.hpp"

namespace moduli::cli {
namespace {

template <class T, class Fill>
void add_row(Benchmarks& rows, const std::string& kind, Device device, int log_size, Fill fill) {
  const std::size_t n = std::size_t{1} << log_size;
  rows.push_back({"random/" + to_string(device) + '/' + kind + "/2^" + std::to_string(log_size), "value",
                  static_cast<double>(n), [=] { return FilledArray<T>(n, device).generators(fill); }});
}

template <class G>
Side stream_states(std::size_t count) {
  return FilledArray<typename G::State>(count, Device::cpu()).side(decltype(G::engine)::name, [](auto span) {
    if constexpr (std::ranges::range<decltype(span)>) G().fill_states(span);
  });
}

}  // namespace

void add_random_benchmarks(Benchmarks& rows, Device device) {
  for (const int log_size : device.is_cuda() ? std::vector{20, 28} : std::vector{8, 15, 24}) {
    add_row<double>(rows, "double", device, log_size, fill_uniform);
    add_row<float>(rows, "float", device, log_size, fill_uniform);
    add_row<double>(rows, "normal", device, log_size, fill_normal);
    add_row<std::int64_t>(rows, "integer", device, log_size,
                          [](auto& generator, auto span) { generator.fill_integers(span, 0, 1'000'000); });
  }
  if (device.is_cuda()) return;
  constexpr std::size_t million = 1'000'000;
  rows.push_back({"random/cpu/a million streams", "call", 1, [] {
                    return std::vector{
                        stream_states<random::Mrg32k3a>(million), stream_states<random::Mrg31k3p>(million),
                        stream_states<random::Lfsr113>(million), stream_states<random::Philox4x32>(million)};
                  }});
}

}  // namespace moduli::cli
