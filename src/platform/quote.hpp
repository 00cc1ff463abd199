// Users' text in messages.
#pragma once

#include <string>
#include <string_view>

namespace moduli::detail {

/// In quotes, cut short and with control characters replaced.
inline std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown;
  for (const unsigned char c : text) {
    const bool continues_character = (c & 0xC0) == 0x80;
    if (shown.size() >= longest + (continues_character ? 3 : 0)) return "'" + shown + "...'";
    shown += c < ' ' || c == 0x7F ? '?' : static_cast<char>(c);
  }
  return "'" + shown + "'";
}

}  // namespace moduli::detail
