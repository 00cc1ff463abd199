#include "cli/command.hpp"
#include "cli/number.hpp"

namespace moduli::cli {

std::string Arguments::text(const std::string& name) const { return has(name) ? given.at(name).back() : ""; }

std::uint64_t Arguments::number(const std::string& name, std::uint64_t least, std::uint64_t most) const {
  return static_cast<std::uint64_t>(parse_bounded(text(name), name, least, most));
}

}  // namespace moduli::cli
