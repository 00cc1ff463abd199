#include "moduli/runtime.hpp"

namespace moduli {

std::string_view version() { return MODULI_VERSION; }

}  // namespace moduli
