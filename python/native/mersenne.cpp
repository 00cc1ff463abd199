#include "moduli/mersenne.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <chrono>

#include "convert.hpp"
#include "moduli/factoring.hpp"
#include "moduli/runtime.hpp"

namespace moduli::python {
namespace {

using Clock = std::chrono::steady_clock;

std::uint64_t word_of(nb::handle integer) { return Natural<std::uint64_t>(natural_of(integer)); }

std::optional<std::uint64_t> optional_word_of(nb::handle integer) {
  return integer.is_none() ? std::nullopt : std::optional(word_of(integer));
}

void warn(const std::string& message) {
  const nb::gil_scoped_acquire interpreter;
  if (PyErr_WarnEx(PyExc_RuntimeWarning, message.c_str(), 1) != 0) throw nb::python_error();
}

/// One call's Settings (_jobs.py) in the library's terms, with its checkpoints.
class Job {
 public:
  /// `check` is None, or is called now and then, and may raise.
  explicit Job(nb::handle settings, nb::handle check = nb::none()) : check_(check) {
    if (const auto name = nb::cast<std::optional<std::string>>(settings.attr("method"))) {
      method = name == "ll" ? mersenne::lucas_lehmer : mersenne::prp;
    }
    if (const auto name = nb::cast<std::optional<std::string>>(settings.attr("device"))) {
      options.device = Device::parse(*name);
    }
    if (const auto name = nb::cast<std::optional<std::string>>(settings.attr("engine"))) {
      options.engine = name == "exact" ? mersenne::Engine::exact : mersenne::Engine::doubles;
    }
    options.iterations = optional_word_of(settings.attr("iterations"));
    options.memory = optional_word_of(settings.attr("memory"));
    options.progress = progress();
    options.notice = warn;
    if (const nb::object folder = settings.attr("folder"); !folder.is_none() && !options.iterations) {
      options.checkpoints = &checkpoints_.emplace(nb::cast<nb::bytes>(folder).c_str());
    }
  }

  /// A progress callback of any signature, which ends the work at Ctrl-C.
  struct Progress {
    Job* job;
    void operator()(const auto&... /*state*/) const { job->look_for_a_stop(); }
  };
  Progress progress() { return {this}; }

  /// Without the interpreter. The checkpoints are removed once the work has its result.
  template <class Work>
  auto run(const Work& work) {
    const Released others_may_run;
    auto result = work();
    if (checkpoints_) checkpoints_->discard();
    return result;
  }

  mersenne::Test method = mersenne::test;
  mersenne::TestOptions options;

 private:
  // Not every time: another thread may hold the interpreter for milliseconds.
  void look_for_a_stop() {
    if (Clock::now() - looked_ < std::chrono::milliseconds(50)) return;
    looked_ = Clock::now();
    const nb::gil_scoped_acquire interpreter;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!check_.is_none()) check_();
  }

  nb::handle check_;
  Clock::time_point looked_ = Clock::now();
  std::optional<mersenne::Checkpoints> checkpoints_;
};

nb::object hexadecimal(std::span<const std::uint64_t> limbs) {
  return nb::str("{:0{}x}").format(to_int(limbs), 16 * limbs.size());
}

nb::dict fields_of(const mersenne::TestResult& result) {
  const bool has_res2048 = result.res64 && result.method == mersenne::Method::prp;
  nb::dict fields;
  fields["exponent"] = result.exponent;
  fields["method"] = to_string(result.method);
  fields["status"] = to_string(result.status);
  fields["iterations"] = result.iterations;
  fields["res64"] = result.res64 ? hexadecimal({&*result.res64, 1}) : nb::none();
  fields["exponent_factor"] = result.exponent_factor;
  fields["device"] = to_string(result.device);
  fields["length"] = result.words;
  fields["seconds"] = result.seconds;
  fields["factors"] = result.factors;
  fields["errors"] = result.errors;
  fields["res2048"] = has_res2048 ? hexadecimal(result.res2048) : nb::none();
  fields["isa"] = result.words != 0 && !result.device.is_cuda() ? nb::cast(to_string(isa())) : nb::none();
  fields["engine"] = result.words != 0 ? nb::cast(to_string(result.engine)) : nb::none();
  return fields;
}

nb::dict test(nb::handle exponent, nb::handle settings, bool on_one_core, nb::handle check) {
  const std::uint64_t p = word_of(exponent);
  Job job(settings, check);
  std::optional<detail::SingleThreaded> single_threaded;
  if (on_one_core) single_threaded.emplace();
  return fields_of(job.run([&] { return job.method(p, job.options); }));
}

void scan(const std::vector<std::uint32_t>& exponents, nb::handle settings, nb::handle report,
          nb::handle keep) {
  Job job(settings);
  std::size_t given = 0;
  const auto next = [&]() -> std::optional<std::uint64_t> {
    if (given == exponents.size()) return std::nullopt;
    return exponents[given++];
  };
  const auto pass_to = [](nb::handle callback) {
    return [callback](const mersenne::TestResult& result) {
      const nb::gil_scoped_acquire interpreter;
      callback(fields_of(result));
    };
  };
  mersenne::ScanOptions options{.method = job.method, .each = job.options, .progress = job.progress()};
  options.keep = pass_to(keep);
  job.run([&] {
    mersenne::scan(next, pass_to(report), options);
    return given;
  });
}

nb::list trial_factor(nb::handle exponent, nb::handle low, nb::handle high, nb::handle settings) {
  const std::uint64_t p = word_of(exponent);
  const u128 first = natural_of(low);
  const u128 end = natural_of(high);
  Job job(settings);
  const mersenne::FactorOptions options{job.options.device, job.progress(), job.options.checkpoints, warn};
  nb::list factors;
  for (const u128 q : job.run([&] { return mersenne::trial_factor(p, first, end, options); }))
    factors.append(to_int(q));
  return factors;
}

std::vector<std::string> pm1(nb::handle exponent, nb::handle b1, nb::handle b2, nb::handle settings) {
  const std::uint64_t p = word_of(exponent);
  const mersenne::Pm1Bounds bounds{word_of(b1), word_of(b2)};
  Job job(settings);
  const mersenne::Pm1Options options{.device = job.options.device,
                                     .progress = job.progress(),
                                     .checkpoints = job.options.checkpoints,
                                     .notice = warn,
                                     .memory = job.options.memory,
                                     .engine = job.options.engine};
  return job.run([&] { return mersenne::pm1(p, bounds, options); }).factors;
}

}  // namespace

void bind_mersenne(nb::module_& module) {
  module.attr("max_exponent") = mersenne::max_exponent;
  module.def("mersenne_test", test, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("mersenne_scan", scan);
  module.def("trial_factor", trial_factor);
  module.def("pm1", pm1);
  module.def("is_worth_a_gpu", [](std::uint32_t exponent, std::uint64_t squarings) {
    return mersenne::fastest_device(exponent, squarings).is_cuda();
  });
}

}  // namespace moduli::python
