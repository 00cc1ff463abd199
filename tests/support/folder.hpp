// A folder of a test's own, and the files in it.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

namespace moduli::test {

class Folder {
 public:
  Folder() {
    std::string pattern = std::filesystem::temp_directory_path() / "moduli-XXXXXX";
    path_ = mkdtemp(pattern.data());
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path_); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  [[nodiscard]] std::set<std::string> names() const {
    std::set<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(path_))
      found.insert(entry.path().filename());
    return found;
  }
  [[nodiscard]] std::string read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(path_ / name).rdbuf();
    return bytes.str();
  }
  void write(const std::string& name, const std::string& bytes) const {
    std::ofstream(path_ / name) << bytes;
  }
  void flip_bit(const std::string& name, std::size_t byte) const {
    std::string bytes = read(name);
    bytes.at(byte) ^= 4;
    write(name, bytes);
  }

 private:
  std::filesystem::path path_;
};

struct Stop {};

/// A progress callback that throws Stop at its call of that number.
inline auto stop_at_call(int number) {
  return [number](auto /*done*/, auto /*total*/) mutable {
    if (--number == 0) throw Stop{};
  };
}

}  // namespace moduli::test
