#include "cli/output.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <new>
#include <nlohmann/json.hpp>
#include <system_error>

#include "cli/progress.hpp"
#include "moduli/checkpoints.hpp"

namespace moduli::cli {

std::string to_json(const Fields& fields) {
  const auto dump = [](const auto& value) {
    return nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  };
  std::string line;
  for (const auto& [name, value] : fields) {
    line += (line.empty() ? "" : ", ") + dump(name) + ": " + std::visit(dump, value);
  }
  return "{" + line + "}";
}

void write_output(std::string_view text) {
  Progress::erase();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void print_result(bool json, const Fields& fields, const std::string& text) {
  write_output((json ? to_json(fields) : text) + '\n');
}

void warn(const std::string& message) {
  Progress::erase();
  std::fputs(("moduli: " + message + '\n').c_str(), stderr);
}

int exit_status_of(const std::function<void()>& body) {
  const auto die_of = [](int signal) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  };
  try {
    body();
    return 0;
  } catch (const CheckFailed& error) {
    warn(error.what());
    return 1;
  } catch (const mersenne::HardwareFault& error) {
    warn(error.what());
    return 1;
  } catch (const Stopped& stop) {
    warn("stopped: run the same command to go on");
    die_of(stop.signal);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::broken_pipe) die_of(SIGPIPE);
    warn(error.what());
  } catch (const std::bad_alloc&) {
    warn("out of memory: use a smaller size, or a machine with more memory");
  } catch (const std::exception& error) {
    warn(error.what());
  }
  return 2;
}

}  // namespace moduli::cli
