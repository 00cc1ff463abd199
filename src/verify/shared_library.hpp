// A shared library that is loaded on demand, and stays until the program ends.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace moduli::verify {

class SharedLibrary {
 public:
  /// `advice` ends the error if it cannot be loaded.
  SharedLibrary(const std::string& name, const std::string& advice)
      : handle_(dlopen(name.c_str(), RTLD_NOW)) {
    if (handle_ == nullptr) throw std::runtime_error(dlerror() + (": " + advice));
  }

  template <class Prototype>
  [[nodiscard]] Prototype* function(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<Prototype*>(address);
  }

 private:
  void* handle_;
};

}  // namespace moduli::verify
