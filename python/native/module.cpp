#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <system_error>

#include "arrays/site.hpp"
#include "convert.hpp"
#include "moduli/runtime.hpp"
#include "platform/streams.hpp"

NB_MODULE(_native, module) {
  using namespace moduli;
  namespace nb = nanobind;
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const OutOfMemory& error) {
      PyErr_SetString(PyExc_MemoryError, error.what());
    } catch (const std::system_error& error) {
      PyErr_SetObject(
          PyExc_OSError,
          nb::make_tuple(error.code().value(), nb::steal(PyUnicode_DecodeFSDefault(error.what()))).ptr());
    }
  });
  module.attr("version") = version();
  module.def("threads", threads);
  module.def("set_threads", set_threads);
  module.def("isa", [] { return to_string(isa()); });
  module.def("gpus", [] {
    nb::dict names;
    for (const GpuInfo& gpu : gpus()) names[to_string(gpu.device).c_str()] = gpu.name;
    return names;
  });

  nb::class_<Placement>(module, "Placement")
      .def(
          "__init__",
          [](Placement* self, std::optional<std::string_view> device, std::uintptr_t stream,
             bool disposable) {
            Placement where = reinterpret_cast<Stream>(stream);
            if (device) where.device = Device::parse(*device);
            where.output_is_disposable = disposable;
            new (self) Placement(where);
          },
          nb::arg("device").none(), nb::arg("stream"), nb::arg("disposable"))
      .def("wait", [](const Placement& where, int gpu) {
        const python::Released released;
        detail::synchronize(Device::cuda(gpu), where.stream);
      });
  python::bind_conversions(module);
  python::bind_arrays(module);
  python::bind_mersenne(module);
  python::bind_numbers(module);
  python::bind_random(module);
  python::bind_reals(module);
  python::bind_transforms(module);
}
