#include "verify/crash.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <vector>

#include "verify/verify.hpp"

namespace moduli::verify {
namespace {

thread_local const std::string* current_message = nullptr;
std::atomic_flag reported;

void on_crash(int number) {
  if (current_message == nullptr) {
    std::signal(number, SIG_DFL);
    std::raise(number);
    return;
  }
  while (reported.test_and_set()) pause();  // Another thread is ending the program.
  const char* cause = strsignal(number);
  for (const char* part : {current_message->c_str(), cause, "\n"}) {
    if (write(STDERR_FILENO, part, std::strlen(part)) < 0) break;
  }
  _exit(2);
}

/// The handler has a stack of its own, since the crash may be an overflow of the thread's.
std::vector<char> install_handler() {
  std::vector<char> memory(1 << 16);
  const stack_t stack{.ss_sp = memory.data(), .ss_flags = 0, .ss_size = memory.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = on_crash;
  action.sa_flags = SA_ONSTACK;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
    sigaction(number, &action, nullptr);
  }
  return memory;
}

}  // namespace

std::string crash_message(Overload running) {
  return "candidate::" + name_of(running.function) + " for " + type_of(running) + " crashed: ";
}

CrashNotice::CrashNotice(Overload running) : message_("moduli: " + crash_message(running)) {
  thread_local const std::vector<char> handler_stack = install_handler();
  current_message = &message_;
}

CrashNotice::~CrashNotice() { current_message = nullptr; }

}  // namespace moduli::verify
