// Results as JSON lines.
#include <nlohmann/json.hpp>

#include "cli/record_format.hpp"

namespace moduli::cli {
namespace {

using Json = nlohmann::json;

template <class T>
void take(const Json& value, T& member) {
  value.get_to(member);
}

template <class T>
void take(const Json& value, std::optional<T>& member) {
  member = value.get<T>();
}

class JsonLines : public RecordFormat {
 public:
  [[nodiscard]] std::string heading() const override { return ""; }
  bool recognise(std::string_view line) override { return parse(line).has_value(); }
  [[nodiscard]] std::string expectation() const override {
    return "it does not start with a result as --json prints it";
  }

  [[nodiscard]] std::string spell(const TestRecord& record) const override {
    return to_json(fields_of(record));
  }

  [[nodiscard]] std::optional<TestRecord> parse(std::string_view line) const override {
    TestRecord record;
    try {
      const Json object = Json::parse(line);
      for_each_field(record, [&](const char* name, auto& member) {
        const auto value = object.find(name);
        if (value != object.end() && !value->is_null()) take(*value, member);
      });
    } catch (const Json::exception&) {
      return std::nullopt;
    }
    return is_well_formed(record) ? std::optional(record) : std::nullopt;
  }

  [[nodiscard]] bool is_torn(std::string_view line) const override {
    constexpr std::string_view opening = R"({"exponent": )";
    return (line.starts_with(opening) || opening.starts_with(line)) && !Json::accept(line);
  }
};

}  // namespace

std::unique_ptr<RecordFormat> json_lines_format() { return std::make_unique<JsonLines>(); }

}  // namespace moduli::cli
