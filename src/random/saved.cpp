// A generator as a line of text. The format is in docs/random.md.
#include <sstream>

#include "random/draws.hpp"

namespace moduli::detail {
namespace {

constexpr std::string_view heading = "moduli-random";
constexpr int version = 1;

[[noreturn]] void refuse(const std::string& cause) {
  throw std::invalid_argument("the saved generator " + cause);
}

/// The numbers between a label and the next.
std::vector<std::int64_t> field(std::istream& text, const std::string& label) {
  std::string found;
  if (!(text >> found) || found != label) refuse("lacks its '" + label + "': it is cut short or damaged");
  std::vector<std::int64_t> numbers;
  while (std::isdigit((text >> std::ws).peek()) != 0) {
    if (!(text >> numbers.emplace_back())) refuse("has a number that is too large");
  }
  return numbers;
}

std::int64_t number_field(std::istream& text, const std::string& label, std::int64_t least,
                          std::int64_t most) {
  const std::vector<std::int64_t> numbers = field(text, label);
  if (numbers.size() != 1 || numbers[0] < least || numbers[0] > most) {
    refuse("needs one number from " + std::to_string(least) + " to " + std::to_string(most) + " as its '" +
           label + "'");
  }
  return numbers[0];
}

}  // namespace

template <class Engine>
std::string BulkDraws<Engine>::save(const random::Generator<Engine>& generator) {
  const auto& marks = generator.marks;
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << heading << ' ' << version << ' ' << Engine::name << " state " << to_string(generator) << " seed "
       << to_string(marks.seed) << " stream " << to_string(marks.stream) << " substream "
       << to_string(marks.substream) << " index " << marks.substream_index << " children " << marks.children
       << " stream-bits " << marks.stream_bits << " range-bits " << marks.range_bits << " end";
  return text.str();
}

template <class Engine>
random::Generator<Engine> BulkDraws<Engine>::load(std::string_view saved) {
  using Generator = random::Generator<Engine>;
  std::istringstream text{std::string(saved)};
  text.imbue(std::locale::classic());
  std::string first;
  std::string name;
  int found_version = 0;
  if (!(text >> first >> found_version) || first != heading)
    refuse("must start with 'moduli-random' and a version");
  if (found_version != version)
    refuse("has format " + std::to_string(found_version) +
           ", and this moduli reads format 1: use a later release");
  if (!(text >> name) || name != Engine::name) refuse(std::string("is not one of ") + Engine::name);

  const auto state = [&](const char* label) {
    const std::vector<std::int64_t> words = field(text, label);
    return State(words.data(), words.size());
  };
  Generator generator(state("state"));
  auto& marks = generator.marks;
  marks.seed = state("seed");
  marks.stream = state("stream");
  marks.substream = state("substream");
  marks.substream_index =
      number_field(text, "index", 0, (std::int64_t{1} << (Engine::stream_bits - Engine::substream_bits)) - 1);
  marks.children = number_field(text, "children", 0, INT64_MAX);
  marks.stream_bits =
      static_cast<int>(number_field(text, "stream-bits", Generator::least_range_bits, Engine::stream_bits));
  marks.range_bits =
      static_cast<int>(number_field(text, "range-bits", Generator::least_range_bits, marks.stream_bits));
  if (!field(text, "end").empty() || text >> name) refuse("has text after its 'end'");
  return generator;
}

#define MODULI_INSTANTIATE(Engine)                                                \
  template std::string BulkDraws<Engine>::save(const random::Generator<Engine>&); \
  template random::Generator<Engine> BulkDraws<Engine>::load(std::string_view);
MODULI_FOR_EACH_ENGINE(MODULI_INSTANTIATE)

}  // namespace moduli::detail
