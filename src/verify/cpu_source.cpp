// Compiles a user's source to a shared library, and loads it.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "platform/rounding.hpp"
#include "verify/crash.hpp"
#include "verify/shared_library.hpp"
#include "verify/source.hpp"

namespace moduli::verify {
namespace {

/// While it lives, a signal to stop waits, so that the folder is never left behind.
class TemporaryFolder {
 public:
  TemporaryFolder() {
    sigset_t stops;
    sigemptyset(&stops);
    for (const int stop : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&stops, stop);
    std::string name = std::filesystem::absolute(std::filesystem::temp_directory_path()) / "moduli-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot make " + name);
    }
    pthread_sigmask(SIG_BLOCK, &stops, &blocked_before_);
    path_ = name;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
    pthread_sigmask(SIG_SETMASK, &blocked_before_, nullptr);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    if (!(std::ofstream(path_ / name) << text << std::flush)) {
      throw std::runtime_error("cannot write in " + path_.string());
    }
  }

 private:
  std::filesystem::path path_;
  sigset_t blocked_before_{};
};

/// Whether the compiler succeeded. It runs with no shell, and with no signal blocked.
bool run_compiler(std::vector<std::string> words) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], nullptr, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(),
                            "set CXX to one C++20 compiler, since '" + words[0] + "' does not run");
  }
  int status = 0;
  waitpid(child, &status, 0);
  return status == 0;
}

SharedLibrary compile(const Source& source) {
  const TemporaryFolder folder;
  for (const auto& [name, text] : embedded_headers()) folder.write(name, text);
  folder.write("unit.cpp", source.unit);
  const char* chosen = std::getenv("CXX");
  const std::string library = folder.path() / "candidate.so";
  if (!run_compiler({chosen != nullptr && *chosen != 0 ? chosen : "c++", "-std=c++20", "-O2",
                     "-ffp-contract=off", "-shared", "-fPIC", "-fvisibility-inlines-hidden",
                     "-fno-semantic-interposition", "-I", folder.path(), "-iquote", source.folder(),
                     folder.path() / "unit.cpp", "-o", library})) {
    throw std::invalid_argument("'" + source.file.string() + "' does not compile");
  }
  return {library, "the source must define all that it calls, and TMPDIR must allow programs"};
}

}  // namespace

Subject load_on_cpu(const Source& source, Device device) {
  const detail::StandardRounding while_loading;
  const SharedLibrary library = compile(source);
  unsigned long long defined = 0;
  library.function<void(unsigned long long*)>("moduli_list")(&defined);
  return {device, defined, [evaluate = library.function<void(Batch)>("moduli_evaluate")](const Batch& batch) {
            const CrashNotice notice(batch.overload);
            const detail::StandardRounding rounding;  // The code may change the mode, which the judge needs.
            evaluate(batch);
          }};
}

}  // namespace moduli::verify
