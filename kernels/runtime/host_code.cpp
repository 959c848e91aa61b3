#include "kernels/runtime/host_code.hpp"

#include <atomic>
#include <cerrno>
#include <cstring>
#include <map>
#include <mutex>

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "core/file_descriptor.hpp"
#include "kernels/runtime/cache.hpp"
#include "kernels/runtime/host_compiler.hpp"
#include "kernels/runtime/shared_library.hpp"

namespace spillway {
namespace {

std::string library_text(const UpdateSource& source) {
  return source.checked_text() + fmt::format(R"(#include "kernels/runtime/host_entry.hpp"
void spillway::report_read_beyond_reach(int, int, int, int) {{ __builtin_trap(); }}
extern "C" [[gnu::visibility("default")]] const spillway::HostEntry spillway_entry =
    spillway::{}host_entry<spillway::Update>;
)",
                                             source.wiring ? "fused_" : "");
}

/// Every compiler gives the same bits, so the key leaves out which it was. A machine with none can
/// then run what another has compiled.
std::string library_key(const UpdateSource& source) {
  utsname system{};
  return fmt::format("{} {} {}\n{}", source.headers_fingerprint(),
                     uname(&system) == 0 ? system.machine : "",
                     fmt::join(host_compiler_flags(), " "), library_text(source));
}

/// Loads the very bytes that were checked, from memory, which works where homes forbid programs.
SharedLibrary library_of(const std::string& code) {
  const int descriptor = memfd_create("spillway", MFD_CLOEXEC);
  if (descriptor < 0) {
    throw RunError(fmt::format("cannot load a compiled equation: {}", std::strerror(errno)));
  }
  const std::shared_ptr<const int> owner(&descriptor, [](const int* own) { close(*own); });
  // The loader takes a name that it has seen for the library that it then was, and descriptors are
  // used again. So each load spells its path differently.
  static std::atomic<unsigned> loads = 0;
  std::string path = "/proc/self/fd/";
  for (unsigned number = ++loads; number > 0; number /= 2) {
    path += number % 2 == 0 ? "./" : ".//";
  }
  path += std::to_string(descriptor);
  FileDescriptor(path, O_WRONLY).append(code);
  return SharedLibrary(path);
}

}  // namespace

HostCode::HostCode(const UpdateSource& source) {
  static std::mutex mutex;
  static std::map<std::string, SharedLibrary> loaded;
  const std::string key = library_key(source);
  const auto find_loaded = [&] {
    const std::scoped_lock lock(mutex);
    const auto found = loaded.find(key);
    entry = found != loaded.end() ? *found->second.find<const HostEntry>("spillway_entry") : entry;
    return found != loaded.end();
  };
  if (find_loaded()) {
    return;
  }
  was_compiled = load_or_compile(
      key, [&] { return compile_for_host(library_text(source), source.all_headers()); },
      [&](const std::string& code) {
        SharedLibrary library = library_of(code);
        const std::scoped_lock lock(mutex);
        loaded.try_emplace(key, std::move(library));
      });
  find_loaded();
}

bool HostCode::is_kept(const UpdateSource& source) {
  return is_cached(library_key(source));
}

}  // namespace spillway
