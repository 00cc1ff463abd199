// Says which of a user's functions crashed.
#pragma once

#include <string>

#include "verify/functions.hpp"

namespace moduli::verify {

/// The cause is to follow.
std::string crash_message(Overload running);

/// While it lives, a crash of this thread ends the program with a message and exit status 2.
class CrashNotice {
 public:
  explicit CrashNotice(Overload running);
  CrashNotice(const CrashNotice&) = delete;
  CrashNotice& operator=(const CrashNotice&) = delete;
  ~CrashNotice();

 private:
  std::string message_;
};

}  // namespace moduli::verify
