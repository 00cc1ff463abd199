#include "gimps/assignment.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

#include "moduli/core/prime.hpp"
#include "moduli/factoring.hpp"
#include "moduli/mersenne.hpp"
#include "platform/quote.hpp"

namespace moduli::gimps {
namespace {

using detail::quote;
using std::string_view;
using Kind = Assignment::Kind;
using Fields = std::vector<string_view>;

constexpr auto npos = string_view::npos;
constexpr std::size_t aid_digits = 32;
constexpr int max_factored_bits = 128;
constexpr int max_tests_saved = 1000;

[[noreturn]] void refuse(const std::string& cause) { throw std::invalid_argument(cause); }

string_view trim(string_view text) {
  // Text pasted from a web page brings no-break spaces, and files joined by cat bring byte order marks.
  constexpr std::array<string_view, 4> blanks = {" ", "\t", "\xC2\xA0", "\xEF\xBB\xBF"};
  for (std::size_t before = npos; text.size() != before;) {
    before = text.size();
    for (const string_view blank : blanks) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

bool is_word(string_view text, string_view word) {
  return text.size() == word.size() && strncasecmp(text.data(), word.data(), word.size()) == 0;
}

/// A comma at the end is allowed.
Fields split(string_view text) {
  Fields fields;
  while (!trim(text).empty()) {
    const std::size_t comma = text.find(',');
    fields.push_back(trim(text.substr(0, comma)));
    text.remove_prefix(comma == npos ? text.size() : comma + 1);
  }
  return fields;
}

template <class T>
std::optional<T> parse(string_view field) {
  T value{};
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
  return error == std::errc() && end == field.data() + field.size() ? std::optional(value) : std::nullopt;
}

template <class T = std::uint64_t>
T number(string_view field, const std::string& name, std::uint64_t least, std::uint64_t most) {
  const std::optional<T> value = parse<T>(field);
  if (value && *value >= static_cast<T>(least) && *value <= static_cast<T>(most)) return *value;
  refuse(name + " is " + quote(field) + ": use a number from " + std::to_string(least) + " to " +
         std::to_string(most));
}

/// A line cut up as `bounds;keyword=aid,fields,"factors"`. Each view points into the line.
struct Parts {
  string_view bounds;
  string_view keyword;
  string_view aid;
  Fields fields;
  Fields factors;
};

void take_aid(Parts& parts) {
  if (parts.fields.empty()) return;
  const string_view first = parts.fields.front();
  const bool hexadecimal = first.find_first_not_of("0123456789abcdefABCDEF") == npos;
  if (hexadecimal && first.size() == aid_digits) {
    parts.aid = first;
  } else if (!is_word(first, "N/A") && first != "0") {
    if (first.size() <= aid_digits / 2) return;
    refuse("the assignment id " + quote(first) + " is not 32 hexadecimal digits");
  }
  parts.fields.erase(parts.fields.begin());
}

std::optional<Parts> cut(string_view line) {
  line = trim(line.substr(0, std::min(line.find('#'), line.find("//"))));
  if (line.empty() || line.front() == ';' || line.front() == '[') return std::nullopt;
  Parts parts;
  const bool has_bounds = is_word(line.substr(0, 2), "B1") || is_word(line.substr(0, 2), "B2");
  if (const std::size_t end = line.find(';'); has_bounds && end != npos) {
    parts.bounds = line.substr(0, end);
    line.remove_prefix(end + 1);
  }
  const std::size_t equals = line.find('=');
  if (equals == npos) refuse("it is not of the form Keyword=fields: start a comment with #");
  parts.keyword = trim(line.substr(0, equals));
  line.remove_prefix(equals + 1);
  const std::size_t opening = line.find('"');
  if (opening != npos) {
    const string_view list = line.substr(opening + 1);
    if (list.empty() || list.find('"') != list.size() - 1)
      refuse("the known factors are not one list in quotes at the end");
    parts.factors = split(list.substr(0, list.size() - 1));
  }
  parts.fields = split(line.substr(0, opening));
  take_aid(parts);
  return parts;
}

std::uint32_t prime_exponent(string_view field, std::uint64_t most = mersenne::max_exponent) {
  const std::uint64_t p = number(field, "the exponent", 2, most);
  if (!is_prime(p)) refuse("the exponent " + std::to_string(p) + " is not prime, so neither is 2^p-1");
  return static_cast<std::uint32_t>(p);
}

std::uint32_t exponent_of_kbnc(const Fields& fields) {
  if (parse<double>(fields[0]) != 1 || parse<int>(fields[1]) != 2 || parse<int>(fields[3]) != -1)
    refuse("k,b,n,c is not 1,2,p,-1: moduli works on Mersenne numbers only");
  return prime_exponent(fields[2]);
}

double factored_bits(string_view field) { return number<double>(field, "tf_bits", 0, max_factored_bits); }
double tests_saved(string_view field) { return number<double>(field, "tests_saved", 0, max_tests_saved); }
std::uint64_t first_bound(string_view field) { return number(field, "B1", 2, mersenne::max_b1); }
std::uint64_t second_bound(string_view field) { return number(field, "B2", 0, mersenne::max_b2); }

constexpr std::size_t pm1_done_field = 2;
constexpr std::size_t tests_saved_field = 5;

void read_double_check(const Fields& fields, Assignment& work) {
  work.exponent = prime_exponent(fields[0]);
  if (fields.size() > 1) work.factored_bits = factored_bits(fields[1]);
  if (fields.size() > pm1_done_field && number(fields[pm1_done_field], "pm1_done", 0, 1) == 0)
    work.tests_saved = 1;
}

void read_test(const Fields& fields, Assignment& work) {
  read_double_check(fields, work);
  work.tests_saved *= 2;  // A factor saves the double check as well.
}

void read_pfactor(const Fields& fields, Assignment& work) {
  work.exponent = fields.size() == 1 ? prime_exponent(fields[0]) : exponent_of_kbnc(fields);
  if (fields.size() > 4) work.factored_bits = factored_bits(fields[4]);
  if (fields.size() > tests_saved_field) work.tests_saved = tests_saved(fields[tests_saved_field]);
}

void read_prp(const Fields& fields, Assignment& work) {
  read_pfactor(fields, work);
  const auto allows = [&](std::size_t index, int value) {
    return fields.size() <= index || fields[index] == "0" || parse<int>(fields[index]) == value;
  };
  if (!allows(6, 3)) refuse("the base is " + quote(fields[6]) + ": moduli tests to base 3 only");
  if (!allows(7, 5) && !(allows(7, 1) && work.known_factors.empty())) {
    refuse("the residue type is " + quote(fields[7]) + ": moduli gives type 1, and type 5 for a cofactor");
  }
}

void read_factor(const Fields& fields, Assignment& work) {
  work.exponent = prime_exponent(fields[0], UINT32_MAX);
  const int low = number<int>(fields[1], "bitlo", 0, mersenne::max_factor_bits - 1);
  work.factored_bits = low;
  work.target_bits = number<int>(fields[2], "bithi", low + 1, mersenne::max_factor_bits);
}

void read_pminus1(const Fields& fields, Assignment& work) {
  work.exponent = exponent_of_kbnc(fields);
  work.b1 = first_bound(fields[4]);
  work.b2 = std::max(work.b1, second_bound(fields[5]));
  work.whole_bounds = true;
  if (fields.size() > 6) work.factored_bits = factored_bits(fields[6]);
  // Only checked: a second stage from B1 covers any later start.
  if (fields.size() > 7) number(fields[7], "B2_start", 0, mersenne::max_b2);
}

void read_cert(const Fields& fields, Assignment& work) {
  work.exponent = exponent_of_kbnc(fields);
  work.squarings = number(fields[4], "squarings", 1, UINT32_MAX);
}

struct Form {
  string_view keyword;
  Kind kind;
  std::vector<std::size_t> field_counts;
  string_view usage;
  void (*read)(const Fields&, Assignment&);
};

const Form& form_of(string_view keyword) {
  constexpr string_view ll = "p[,tf_bits,pm1_done]";
  constexpr string_view prp = R"(1,2,p,-1[,tf_bits,tests_saved[,base,residue_type]][,"factors"])";
  constexpr string_view pm1 = R"(1,2,p,-1,B1,B2[,tf_bits[,B2_start]][,"factors"])";
  static const std::vector<Form> forms = {
      {"Test", Kind::ll, {1, 2, 3}, ll, read_test},
      {"DoubleCheck", Kind::ll, {1, 2, 3}, ll, read_double_check},
      {"PRP", Kind::prp, {1, 4, 5, 6, 7, 8}, prp, read_prp},
      {"PRPDC", Kind::prp, {1, 4, 5, 6, 7, 8}, prp, read_prp},
      {"Factor", Kind::trial_factor, {3}, "p,bitlo,bithi", read_factor},
      {"Pfactor", Kind::pm1, {6}, R"(1,2,p,-1,tf_bits,tests_saved[,"factors"])", read_pfactor},
      {"Pminus1", Kind::pm1, {6, 7, 8}, pm1, read_pminus1},
      {"Cert", Kind::cert, {5}, "1,2,p,-1,squarings", read_cert},
  };
  std::string known;
  for (const Form& form : forms) {
    if (is_word(keyword, form.keyword)) return form;
    known += (known.empty() ? "" : ", ") + std::string(form.keyword);
  }
  refuse("moduli does no work of the kind " + quote(keyword) + ", only " + known);
}

void read_bounds(string_view bounds, Assignment& work) {
  for (const string_view setting : split(bounds)) {
    const std::size_t equals = setting.find('=');
    const string_view name = equals == npos ? "" : trim(setting.substr(0, equals));
    if (is_word(name, "B1")) {
      work.b1 = first_bound(trim(setting.substr(equals + 1)));
    } else if (is_word(name, "B2")) {
      work.b2 = second_bound(trim(setting.substr(equals + 1)));
    } else {
      refuse("the bounds " + quote(bounds) + " are not of the form B1=x,B2=y");
    }
  }
}

}  // namespace

std::optional<Assignment> parse_assignment(string_view line) {
  const std::optional<Parts> parts = cut(line);
  if (!parts) return std::nullopt;
  const Form& form = form_of(parts->keyword);
  const std::string usage = ": use " + std::string(form.keyword) + "=[AID,]" + std::string(form.usage);
  const std::size_t count = parts->fields.size();
  if (std::ranges::count(form.field_counts, count) == 0)
    refuse((count > form.field_counts.back() ? "it has too many fields" : "a field is missing") + usage);
  if (!parts->factors.empty() && form.kind != Kind::prp && form.kind != Kind::pm1)
    refuse("it cannot have known factors" + usage);

  Assignment work;
  work.kind = form.kind;
  for (const char digit : parts->aid) work.aid += static_cast<char>(std::toupper(digit));
  for (const string_view factor : parts->factors) {
    if (factor.empty() || factor.find_first_not_of("0123456789") != npos)
      refuse("the known factor " + quote(factor) + " is not a decimal number");
    work.known_factors.emplace_back(
        factor.substr(std::min(factor.find_first_not_of('0'), factor.size() - 1)));
  }
  read_bounds(parts->bounds, work);
  form.read(parts->fields, work);
  return work;
}

std::string with_pm1_done(string_view line) {
  const Parts parts = cut(line).value();
  const bool is_ll = form_of(parts.keyword).kind == Kind::ll;
  const std::size_t index = is_ll ? pm1_done_field : tests_saved_field;
  std::string changed(line);
  if (index >= parts.fields.size()) return changed;
  const string_view field = parts.fields[index];
  return changed.replace(field.data() - line.data(), field.size(), is_ll ? "1" : "0");
}

bool same_work(const Assignment& a, const Assignment& b) {
  if (a.kind != b.kind || a.exponent != b.exponent || a.known_factors != b.known_factors) return false;
  if (a.kind == Kind::trial_factor)
    return a.factored_bits == b.factored_bits && a.target_bits == b.target_bits;
  if (a.kind == Kind::pm1) return a.b1 == b.b1 && a.b2 == b.b2;
  return a.squarings == b.squarings;
}

}  // namespace moduli::gimps
