// The two ways of multiplying modulo a Mersenne number.
#pragma once

#include <string_view>

namespace moduli::mersenne {

/// `exact` works in finite fields. `doubles` watches its roundoff on every step,
/// and where that is too large does the steps again with a longer length, or exactly. That is safe by
/// statistics, and not by proof.
enum class Engine { exact, doubles };
std::string_view to_string(Engine engine);

}  // namespace moduli::mersenne
