#include "cli/bench_reals.hpp"

#include "cli/bench.hpp"

namespace moduli::cli {
namespace {

template <class T>
void add_rows(Benchmarks& rows, Device device) {
  for (const Operands kind : {Operands::everyday, Operands::any_bits}) {
    RealSides<T>::add(rows, "reals/" + to_string(device), kind, device.is_cuda() ? 24 : 15, device,
                      [](const RealSides<T>& sides) {
                        return std::vector{
                            sides.template on_arrays<2>("fmod", MODULI_CALL(ieee::fmod)),
                            sides.template on_arrays<1>("round", MODULI_CALL(ieee::round)),
                            sides.template on_arrays<1>("wrap", MODULI_CALL(angles::wrap)),
                            sides.template on_arrays<4>("signed_angle", MODULI_CALL(angles::signed_angle))};
                      });
  }
}

}  // namespace

void add_real_benchmarks(Benchmarks& rows, Device device) {
  add_rows<float>(rows, device);
  add_rows<double>(rows, device);
}

}  // namespace moduli::cli
