#pragma once

#include <memory>
#include <string>

#include <dlfcn.h>

#include "core/errors.hpp"

namespace spillway {

/// A library that is loaded as the program runs. Failures throw RunError.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& name)
      : handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL), dlclose) {
    if (!handle_) {
      throw RunError(dlerror());
    }
  }

  template <class Function>
  Function* find(const char* name) const {
    void* address = dlsym(handle_.get(), name);
    if (address == nullptr) {
      throw RunError(dlerror());
    }
    return reinterpret_cast<Function*>(address);
  }

 private:
  std::unique_ptr<void, int (*)(void*)> handle_;
};

}  // namespace spillway

// Declares a member for one of `library`'s functions. Its header may give that a versioned name.
#define SPILLWAY_QUOTED(name) #name
#define SPILLWAY_IMPORT(name) \
  decltype(&::name) const name = library.find<decltype(::name)>(SPILLWAY_QUOTED(name))
