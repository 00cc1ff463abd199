#include <span>

#include "moduli/angles.hpp"
#include "moduli/ieee.hpp"
#include "verify/backend.hpp"
#include "verify/libraries.hpp"

namespace moduli::verify {
namespace {

#define MODULI_ARRAY_CALL(space, name, form)                    \
  template <class... Arrays>                                    \
  void call_on_arrays(Name<Function::name>, Arrays... arrays) { \
    space::name(arrays...);                                     \
  }
MODULI_FUNCTIONS(MODULI_ARRAY_CALL)
#undef MODULI_ARRAY_CALL

template <class T>
using HostSpan = std::span<T>;

template <template <class> class Span>
void run_arrays(const Batch& batch) {
  with_signature(batch.overload, [&]<class S>(S) {
    using T = typename S::Operand;
    const auto x = [&](int k) { return Span<const T>(batch.column<T>(operand_column + k), batch.count); };
    const Span<typename S::Result> results(batch.column<typename S::Result>(result_column), batch.count);
    const Span<typename S::Second> seconds(batch.column<typename S::Second>(result_column + 1), batch.count);
    with_operands<S>(x, [&](auto... operands) {
      if constexpr (S::has_second) {
        call_on_arrays(Name<S::function>{}, operands..., results, seconds);
      } else {
        call_on_arrays(Name<S::function>{}, operands..., results);
      }
    });
  });
}

}  // namespace

Subject moduli_subject(Device device) {
  const auto run_both = [device, run_core = backend_for(device).run_core](const Batch& batch) {
    device.is_cuda() ? run_arrays<DeviceSpan>(batch) : run_arrays<HostSpan>(batch);
    run_core(batch);
  };
  return {device, ~0ULL, run_both, true};
}

Subject vendor_subject(Device device) {
  return {device, defined_by<vendor::ModuliAdapter>(), backend_for(device).run_vendor};
}

Subject source_subject(const std::filesystem::path& file, Device device) {
  const Source source = read_source(file);
  Subject subject = backend_for(device).load(source, device);
  for (int i = 0; i < function_count; ++i) {
    const auto function = static_cast<Function>(i);
    const auto is_declared = [&](const char* type) {
      return source.unit.find(type + name_of(function) + '(') != std::string::npos;
    };
    if (subject.defines({function, false}) || subject.defines({function, true})) continue;
    if (is_declared("float ") || is_declared("double ") || is_declared("long "))
      subject.misdeclared.push_back(function);
  }
  return subject;
}

}  // namespace moduli::verify
