#include "convolve/product.hpp"

#include <array>

#include "convolve/cosets.hpp"
#include "moduli/arrays.hpp"
#include "ntt/cache.hpp"
#include "platform/memory.hpp"
#include "platform/threads.hpp"

namespace moduli::detail {
namespace {

using std::ptrdiff_t, std::size_t, std::uint32_t, std::uint64_t;

/// Rows go through all their steps in groups of about so many words: those that stay in the CPU's cache, or
/// that fill a GPU.
constexpr size_t cpu_group_words = 1 << 14;
constexpr size_t gpu_group_words = 1 << 22;

enum class Other {
  same,      ///< The products are squares.
  each_row,  ///< Each row has a factor of its own.
  prepared,  ///< Several rows share one.
};

/// The scratch space: any prepared factor, and then each worker's own.
struct Room {
  Room(const Cut& cut, size_t primes, size_t rows, Other other, bool on_gpu) {
    const size_t words = cut.pieces.words;
    group = std::clamp<size_t>((on_gpu ? gpu_group_words : cpu_group_words) / words, 1, rows);
    // The other factor needs room for one prime at a time, but a GPU would wait for its launches.
    together = on_gpu && words <= gpu_group_words ? primes : 1;
    constexpr size_t skew = 1088;  // Keeps the primes' strips on different sets of the cache.
    pitch = group * words + (on_gpu || words <= cpu_group_words ? 0 : skew);
    own_words = (primes + (other == Other::each_row ? together : 0)) * pitch;
    shared_words = other == Other::prepared ? primes * words : 0;
  }

  [[nodiscard]] size_t words(size_t workers) const { return shared_words + workers * own_words; }

  size_t group;     ///< Of rows.
  size_t together;  ///< Primes.
  size_t pitch;     ///< Between primes.
  size_t own_words;
  size_t shared_words;
};

/// Some terms, and where they stand in their rows.
struct Segment {
  size_t start;
  Terms terms;

  /// The part from `first` to `end`, which may be empty.
  [[nodiscard]] Segment within(size_t first, size_t end) const {
    const size_t from = std::clamp(first, start, start + terms.count);
    return {from, terms.slice(from - start, std::clamp(end, from, start + terms.count) - from)};
  }
};

/// An operand's segments lie end to end from 0. The second may be empty.
using Segments = std::array<Segment, 2>;

Segments whole(const Terms& terms, size_t start = 0) {
  return {Segment{start, terms}, Segment{start + terms.count, terms.slice(0, 0)}};
}

Segments rows_from(Segments segments, size_t first, size_t rows) {
  for (Segment& segment : segments) segment.terms = segment.terms.rows_from(first, rows);
  return segments;
}

/// The rows of one cut.
template <class T>
class CutProduct {
 public:
  CutProduct(const Product<T>& product, const Cut& cut, const Site& site)
      : primes_(product.primes), largest_(product.largest), cut_(cut), pieces_(cut.pieces), site_(site) {
    if (pieces_.are_cosets) cosets_ = {static_cast<T>(primes_[0]), pieces_};
    plans_.reserve(Pieces::most_cosets * primes_.size());
    for (size_t start = 0, index = 0; start < pieces_.words; start += pieces_.length_at(start), ++index) {
      NttOptions options{.wrap = start + pieces_.run == pieces_.words ? cut.wrap : Wrap::negacyclic,
                         .order = Order::bit_reversed};
      if (pieces_.are_cosets) options = {.order = Order::bit_reversed, .shift = cosets_.shifts[index]};
      for (const u128 prime : primes_)
        plans_.push_back(cached_plan<T>(pieces_.length_at(start), prime, options, DefaultRoot::any));
    }
  }

  /// With no `b`, the squares.
  void run(const Segments& a, const Segments* b, const Segments& out, std::byte* scratch,
           const typename Product<T>::Sink& sink) const {
    const size_t rows = out[0].terms.rows;
    const Other other = b == nullptr                                ? Other::same
                        : rows > 1 && (*b)[0].terms.row_stride == 0 ? Other::prepared
                                                                    : Other::each_row;
    const Room room(cut_, primes_.size(), rows, other, site_.is_gpu());
    const size_t groups = (rows + room.group - 1) / room.group;
    const int workers = workers_for(groups);
    std::shared_ptr<std::byte> owned;
    if (!site_.is_gpu()) {
      require_host_memory(u128{room.words(workers)} * sizeof(T), "the product");
      owned = allocate_scratch(room.words(workers), sizeof(T));
    }
    const Residues<T> prepared{reinterpret_cast<T*>(owned ? owned.get() : scratch), pieces_.words, 0};
    for (size_t prime = 0; other == Other::prepared && prime < primes_.size(); prime += room.together) {
      load(rows_from(*b, 0, 1), prepared.from(prime, 0), prime, room.together);
      transform(NttWork::prepare, prepared.from(prime, 0), 1, {}, prime, room.together);
    }

    parallel_for(groups, workers, [&](size_t task, int worker) {
      const size_t first = task * room.group;
      const size_t count = std::min(room.group, rows - first);
      const Residues<T> values{prepared.words + room.words(worker), room.pitch, pieces_.words};
      for (size_t prime = 0; prime < primes_.size(); prime += room.together) {
        const auto multiply = [&](NttWork work, const Residues<T>& factors) {
          load(rows_from(a, first, count), values.from(prime, 0), prime, room.together);
          transform(work, values.from(prime, 0), count, factors, prime, room.together);
        };
        if (other == Other::each_row) {
          load(rows_from(*b, first, count), values.from(primes_.size(), 0), prime, room.together);
          multiply(NttWork::multiply, values.from(primes_.size(), 0));
        } else {
          other == Other::same ? multiply(NttWork::square, {})
                               : multiply(NttWork::multiply_prepared, prepared.from(prime, 0));
        }
      }
      finish(values, rows_from(out, first, count), sink);
    });
  }

 private:
  /// Long rows are shared out from inside, so that only one needs room.
  [[nodiscard]] int workers_for(size_t groups) const {
    const size_t longest = groups >= size_t{4} * threads() ? 64 * cpu_group_words : 4 * cpu_group_words;
    return site_.is_gpu() || pieces_.words > longest ? 1
                                                     : static_cast<int>(std::min<size_t>(groups, threads()));
  }

  /// Calls body(first, width) on the places of the runs.
  template <class Body>
  void for_each_strip(const Body& body) const {
    if (site_.is_gpu() || pieces_.words <= cpu_group_words) return body(0, pieces_.run);
    const size_t width = std::min(
        pieces_.run, std::bit_floor(std::max<size_t>(cpu_group_words * pieces_.run / pieces_.words, 2048)));
    const size_t strips = pieces_.run / width;
    parallel_for(strips, static_cast<int>(std::min<size_t>(strips / 2, threads())),
                 [&](size_t strip, int /*worker*/) { body(strip * width, width); });
  }

  /// Calls body(first, end) on a strip's parts of the first so many words.
  template <class Body>
  void for_each_part(size_t words, size_t first, size_t width, const Body& body) const {
    if (width == pieces_.run) return body(0, words);
    for (; first < words; first += pieces_.run) body(first, first + width);
  }

  void load(const Segments& operand, const Residues<T>& to, size_t prime, size_t count) const {
    const size_t size = operand[1].start + operand[1].terms.count;
    const std::span own = primes_.subspan(prime, count);
    const size_t extent = (size + pieces_.run - 1) & -pieces_.run;
    for_each_strip([&](size_t first, size_t width) {
      for_each_part(std::max(extent, pieces_.length_at(0)), first, width, [&](size_t from, size_t end) {
        const Segment head = operand[0].within(from, end);
        const Segment tail = operand[1].within(from, end);
        const size_t middle = tail.terms.count > 0 ? tail.start : end;
        if (from < middle) load_terms(head.terms, largest_, to.from(0, from), middle - from, own, site_);
        if (middle < end) load_terms(tail.terms, largest_, to.from(0, middle), end - middle, own, site_);
      });
      mix({pieces_, false, extent, cosets_.evaluation.data()}, to, operand[0].terms.rows, own, first, width);
    });
  }

  void mix(const Mixing<T>& mixing, const Residues<T>& residues, size_t rows, std::span<const u128> primes,
           size_t first, size_t width) const {
    if (pieces_.words == pieces_.run) return;
    if constexpr (MODULI_CUDA) {
      if (site_.is_gpu()) return cuda::mix(mixing, residues, rows, primes, site_.device(), site_.stream());
    }
    for (size_t i = 0; i < primes.size(); ++i) {
      for (size_t row = 0; row < rows; ++row) {
        MODULI_DISPATCH(isa(),
                        mix_strip(mixing, static_cast<T>(primes[i]), residues.row(i, row), first, width));
      }
    }
  }

  void transform(NttWork work, const Residues<T>& values, size_t rows, const Residues<T>& factors,
                 size_t prime, size_t count) const {
    for (size_t start = 0, plan = prime; start < pieces_.words;
         start += pieces_.length_at(start), plan += primes_.size()) {
      const auto length = static_cast<ptrdiff_t>(pieces_.length_at(start));
      NttCall<T> call{.work = work,
                      .values = values.words + start,
                      .rows = rows,
                      .gap = rows == 1 ? 0 : ptrdiff_t(pieces_.words) - length};
      if (factors.words != nullptr) {
        call.factors = factors.words + start;
        call.factor_pitch = ptrdiff_t(factors.row_pitch);
        call.factors_are_spent = work == NttWork::multiply;
      }
      std::array<Share<NttPlan<T>>, most_primes> shares;
      for (size_t i = 0; i < count; ++i) {
        shares[i] = {plans_[plan + i].get(), ptrdiff_t(i * values.prime_pitch),
                     ptrdiff_t(i * factors.prime_pitch)};
      }
      detail::run<T>(call, std::span(shares).first(count), site_.device(), site_.stream());
    }
  }

  void finish(const Residues<T>& values, const Segments& out, const typename Product<T>::Sink& sink) const {
    const size_t rows = out[0].terms.rows;
    const auto merge = [&](size_t first, size_t width) {
      mix({pieces_, true, pieces_.words, cosets_.interpolation.data()}, values, rows, primes_, first, width);
    };
    const bool wraps = cut_.terms > cut_.size;
    if (wraps) {
      for_each_strip(merge);
      for (size_t i = 0; i < primes_.size(); ++i) {
        const Terms start = values.from(i, 0).terms(rows, cut_.terms - cut_.size);
        const Output sums = start.view(site_.is_gpu());
        (cut_.negates_wrapped ? submod : addmod)(sums,
                                                 start.slice(cut_.size, start.count).view(site_.is_gpu()),
                                                 sums, primes_[i], site_.placement());
      }
    }
    for_each_strip([&](size_t first, size_t width) {
      if (!wraps) merge(first, width);
      for_each_part(cut_.size, first, width, [&](size_t from, size_t end) {
        for (const Segment& segment : out) {
          const Segment part = segment.within(from, end);
          if (part.terms.count > 0) sink(values.from(0, part.start), part.terms);
        }
      });
    });
  }

  std::span<const u128> primes_;
  std::optional<uint64_t> largest_;
  const Cut& cut_;
  const Pieces& pieces_;
  const Site& site_;
  Cosets<T> cosets_;
  std::vector<std::shared_ptr<const NttPlan<T>>> plans_;  // For each piece, those of the primes.
};

}  // namespace

template <class T>
size_t Product<T>::scratch_bytes(size_t rows) const {
  const auto bytes_for = [&](const Cut& cut, size_t count) {
    const auto words = [&](Other other) { return Room(cut, primes.size(), count, other, true).words(1); };
    return std::max(words(Other::each_row), count > 1 ? words(Other::prepared) : 0) * sizeof(T);
  };
  return layout.chunks == 0 ? bytes_for(layout.cut, rows)
                            : std::max(bytes_for(layout.cut, layout.chunks), bytes_for(layout.ends, 1));
}

template <class T>
bool Product<T>::writes_early(size_t rows, bool on_gpu) const {
  return layout.chunks > 0 || Room(layout.cut, primes.size(), rows, Other::same, on_gpu).group < rows;
}

template <class T>
void Product<T>::run(Terms a, Terms b, const Terms& out, std::byte* scratch, const Site& site,
                     const Sink& sink) const {
  const CutProduct<T> main(*this, layout.cut, site);
  if (layout.chunks == 0) {
    if (a.row_stride == 0) std::swap(a, b);
    const bool is_square = a.data == b.data && a.element == b.element && a.count == b.count &&
                           a.stride == b.stride && a.row_stride == b.row_stride;
    const Segments other = whole(b);
    return main.run(whole(a), is_square ? nullptr : &other, whole(out), scratch, sink);
  }
  if (a.count < b.count) std::swap(a, b);
  const CutProduct<T> ends(*this, layout.ends, site);
  const size_t lead = b.count - 1;
  const size_t step = layout.cut.size - lead;
  const size_t covered = layout.chunks * step;
  const auto windows = [&](const Terms& row, size_t first, size_t count) {
    return Terms{row.slice(first, 0).data,     row.element, layout.chunks, count,
                 ptrdiff_t(step) * row.stride, row.stride};
  };
  for (size_t row = 0; row < out.rows; ++row) {
    const Terms longer = a.rows_from(row, 1);
    const Terms result = out.rows_from(row, 1);
    Segments shorter = whole(b.rows_from(row, 1));
    shorter[0].terms.row_stride = 0;
    main.run(whole(windows(longer, 0, layout.cut.size)), &shorter, whole(windows(result, lead, step), lead),
             scratch, sink);
    if (result.count == covered) continue;
    ends.run({Segment{0, longer.slice(0, lead)}, Segment{lead, longer.slice(covered, a.count - covered)}},
             &shorter,
             {Segment{0, result.slice(0, lead)},
              Segment{2 * lead, result.slice(lead + covered, result.count - lead - covered)}},
             scratch, sink);
  }
}

template struct Product<uint32_t>;
template struct Product<uint64_t>;
template struct Product<u128>;

}  // namespace moduli::detail
