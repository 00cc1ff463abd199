#include "verify/verify.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "platform/threads.hpp"
#include "verify/backend.hpp"

namespace moduli::verify {
namespace {

constexpr std::size_t failures_shown = 3;
constexpr std::uint64_t cases_between_updates = 1 << 23;
constexpr std::uint64_t float_count = 1ULL << 32;

bool takes_one_float(Overload overload) { return !overload.is_double && arity_of(overload) == 1; }

/// One value of a batch, copied to the host.
template <class Value>
Value fetch(const Backend& backend, const Batch& batch, int column, std::size_t place) {
  Value value{};
  backend.copy(&value, batch.column<Value>(column) + place, sizeof value);
  return value;
}

template <class Value>
void append(std::string& list, const char* separator, Value value, std::ios::fmtflags format) {
  std::ostringstream text;
  text.flags(format);
  text << (list.empty() ? "" : separator) << value;
  list += text.str();
}

template <class T, class Result, class Second>
Failure describe(const Backend& backend, const Job& job, std::size_t place, int arity, bool has_second) {
  constexpr std::ios::fmtflags hexfloat = std::ios::fixed | std::ios::scientific;
  const auto answer_in = [&](Column column) {
    std::string text;
    append(text, "", fetch<Result>(backend, job.batch, column, place), hexfloat);
    if (has_second) append(text, ", ", fetch<Second>(backend, job.batch, column + 1, place), hexfloat);
    return text;
  };
  Failure failure{};
  for (int k = 0; k < arity; ++k) {
    const T x = fetch<T>(backend, job.batch, operand_column + k, place);
    append(failure.operands, ", ", x, hexfloat);
    append(failure.operand_bits, ",", bits_of(x), std::ios::hex | std::ios::showbase);
  }
  failure.result = answer_in(result_column);
  failure.expected = answer_in(expected_column);
  if (job.is_moduli && answer_in(core_column) != failure.result) failure.core_result = answer_in(core_column);
  return failure;
}

void keep_if_early(std::vector<Failure>& failures, Failure failure) {
  failures.push_back(std::move(failure));
  std::sort(failures.begin(), failures.end(),
            [](const Failure& a, const Failure& b) { return a.position < b.position; });
  failures.resize(std::min(failures.size(), failures_shown));
}

/// Checks batches one at a time, in any order.
class Worker {
 public:
  Worker(const Backend& backend, const Subject& subject, Overload overload, const Cases& cases)
      : backend_(backend), subject_(subject), cases_(cases) {
    // The padding keeps the columns out of each other's cache sets.
    const std::size_t column_bytes = sizeof(double) * backend.batch_size + 384;
    columns_ = backend.allocate(column_count * column_bytes);
    overload.is_double ? upload(tables_for<double>()) : upload(tables_for<float>());
    job_ = {{overload, 0, columns_.get(), column_bytes}, false, 0, subject.is_moduli, tables_.get()};
  }

  /// A batch of cases, which stops at `end` if it comes to that.
  void check_from(std::uint64_t position, std::uint64_t end) {
    job_.batch.count = std::min(backend_.batch_size, end - position);
    job_.aimed = position < cases_.aimed;
    job_.start = job_.aimed ? position : position - cases_.aimed;
    if (cases_.given.empty()) backend_.generate(job_);
    for (std::size_t k = 0; k < cases_.given.size(); ++k) {
      // A float's bits are the first four bytes.
      backend_.copy(job_.batch.column<char>(operand_column + static_cast<int>(k)), &cases_.given[k], 8);
    }
    subject_.evaluate(job_.batch);
    const Tally tally = backend_.judge(job_, 0);
    report_.failed += tally.failed;
    report_.skipped += tally.skipped;
    report_.worst_error = std::max(report_.worst_error, tally.worst_error);
    note_failures(position, tally);
  }

  void add_to(Report& total) const {
    total.failed += report_.failed;
    total.skipped += report_.skipped;
    total.worst_error = std::max(total.worst_error, report_.worst_error);
    for (const Failure& failure : report_.first_failures) keep_if_early(total.first_failures, failure);
  }

 private:
  template <class T>
  void upload(const Tables<T>& tables) {
    tables_ = backend_.allocate(sizeof tables);
    backend_.copy(tables_.get(), &tables, sizeof tables);
  }

  /// A tally names only its first failure, so the rest of the batch is judged again for the next.
  void note_failures(std::uint64_t position, Tally tally) {
    std::vector<Failure>& kept = report_.first_failures;
    while (tally.failed != 0 &&
           (kept.size() < failures_shown || position + tally.first_failure < kept.back().position)) {
      Failure failure = with_signature(job_.batch.overload, [&]<class S>(S) {
        return describe<typename S::Operand, typename S::Result, typename S::Second>(
            backend_, job_, tally.first_failure, S::arity, S::has_second);
      });
      failure.position = position + tally.first_failure;
      keep_if_early(kept, std::move(failure));
      tally = backend_.judge(job_, tally.first_failure + 1);
    }
  }

  const Backend& backend_;
  const Subject& subject_;
  const Cases& cases_;
  std::shared_ptr<char> columns_;
  std::shared_ptr<char> tables_;
  Job job_{};
  Report report_;
};

}  // namespace

std::string name_of(Function function) {
#define MODULI_NAME(space, name, form) #name,
  constexpr std::array names = {MODULI_FUNCTIONS(MODULI_NAME)};
#undef MODULI_NAME
  return names.at(static_cast<std::size_t>(function));
}

std::string type_of(Overload overload) { return overload.is_double ? "double" : "float"; }

int arity_of(Overload overload) {
  return with_signature(overload, []<class S>(S) { return S::arity; });
}

Cases Cases::with_patterns(Overload overload, std::uint64_t count) {
  if (takes_one_float(overload) && count >= float_count) return {0, float_count};
  return {least_aimed_cases + count / 4, count};
}

Cases Cases::whole(Overload overload, Device device) {
  return with_patterns(overload, takes_one_float(overload) || device.is_cuda() ? float_count : 1 << 26);
}

Report check(const Subject& subject, Overload overload, const Cases& cases,
             const std::function<void(std::uint64_t)>& progress) {
  const Backend backend = backend_for(subject.device);
  std::vector<Worker> workers;
  for (int i = 0; i < backend.workers; ++i) workers.emplace_back(backend, subject, overload, cases);
  for (std::uint64_t done = 0; done < cases.total();) {
    const std::uint64_t end =
        std::min(done + cases_between_updates, done < cases.aimed ? cases.aimed : cases.total());
    const std::size_t batches = (end - done + backend.batch_size - 1) / backend.batch_size;
    detail::parallel_for(batches, backend.workers, [&](std::size_t batch, int worker) {
      workers[worker].check_from(done + batch * backend.batch_size, end);
    });
    done = end;
    progress(done);
  }
  Report report;
  for (const Worker& worker : workers) worker.add_to(report);
  return report;
}

}  // namespace moduli::verify
