#include "cli/residue_file.hpp"

#include <stdexcept>

#include "moduli/number_theory.hpp"

namespace moduli::cli {

Layout fit_layout(const Arguments& arguments, std::size_t moduli, std::size_t count) {
  u128 unit = moduli;
  std::string causes = moduli > 1 ? std::to_string(moduli) + " moduli" : "";
  const auto size_of = [&](const std::string& name) -> std::size_t {
    if (!arguments.has(name)) return 1;
    const std::size_t size = arguments.number(name, 1, max_transform_length);
    unit *= size;
    causes += (causes.empty() ? "" : " and ") + name + ' ' + std::to_string(size);
    return size;
  };
  Layout layout{.moduli = moduli, .length = size_of("--length"), .columns = size_of("--columns")};
  if (count % unit != 0) {
    throw std::invalid_argument("the file's count of numbers is " + std::to_string(count) + ": with " +
                                causes + ", use a multiple of " + to_string(unit));
  }
  (arguments.has("--length") ? layout.batch : layout.length) = static_cast<std::size_t>(count / unit);
  return layout;
}

}  // namespace moduli::cli
