// The two ways of multiplying modulo a Mersenne number.
#pragma once

#include <string_view>

namespace moduli::mersenne {

/// Both give the same residues. `exact` works in finite fields. `doubles` watches its roundoff on every step,
/// and where that is too large does the steps again with a longer length, or exactly.
enum class Engine { exact, doubles };
std::string_view to_string(Engine engine);

}  // namespace moduli::mersenne
