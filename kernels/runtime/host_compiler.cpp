#include "kernels/runtime/host_compiler.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <memory>
#include <sstream>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/file_descriptor.hpp"
#include "core/temporary_folder.hpp"
#include "core/text.hpp"
#include "kernels/openmp/instruction_set.hpp"

namespace spillway {
namespace {

constexpr const char* compiler_cure =
    "install GCC 11 or Clang 14 or a later one, or load its module, or name it in CXX";

std::string environment_text(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool can_be_run(const std::string& program) {
  std::istringstream folders(environment_text("PATH"));
  bool found = program.find('/') != std::string::npos && access(program.c_str(), X_OK) == 0;
  for (std::string folder; !found && std::getline(folders, folder, ':');) {
    found = access((std::filesystem::path(folder) / program).c_str(), X_OK) == 0;
  }
  return found;
}

/// CXX may have several words, as "ccache g++" has. No shell sees them.
std::vector<std::string> compiler_command() {
  const std::string named = environment_text("CXX");
  std::istringstream words(named);
  if (!trimmed(named).empty()) {
    return can_be_run(named) ? std::vector{named}
                             : std::vector(std::istream_iterator<std::string>(words), {});
  }
  for (const char* usual : {"g++", "clang++"}) {
    if (can_be_run(usual)) {
      return {usual};
    }
  }
  return {"c++"};
}

void check_spawn(int error, const std::string& program) {
  if (error != 0) {
    throw InputError(
        fmt::format("cannot start {}: {}; {}", program, std::strerror(error), compiler_cure));
  }
}

/// Returns whether it succeeded.
bool run_to_end(std::vector<std::string> command, const FileDescriptor& log) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  check_spawn(posix_spawn_file_actions_init(&actions), command[0]);
  const std::shared_ptr<posix_spawn_file_actions_t> owner(&actions,
                                                          posix_spawn_file_actions_destroy);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    check_spawn(posix_spawn_file_actions_adddup2(&actions, log.get(), stream), command[0]);
  }
  pid_t child = 0;
  check_spawn(posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ),
              command[0]);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

void save_text(const std::filesystem::path& path, std::string_view text) {
  std::filesystem::create_directories(path.parent_path());
  FileDescriptor(path, O_WRONLY | O_CREAT | O_EXCL).append(text);
}

std::string contents_of(const FileDescriptor& file) {
  std::string bytes(file.size(), '\0');
  file.read_at(0, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

}  // namespace

std::optional<std::string> lack_of_host_compiler() {
  const std::string program = compiler_command().front();
  if (can_be_run(program)) {
    return std::nullopt;
  }
  return fmt::format("the CPU needs a C++ compiler for this equation, and {} is not found; {}",
                     program, compiler_cure);
}

std::vector<std::string> host_compiler_flags() {
  std::vector<std::string> flags{"-std=c++20",
                                 "-O3",
                                 "-fPIC",
                                 "-shared",
                                 "-fopenmp-simd",
                                 "-ffp-contract=off",
                                 "-fno-fast-math",
                                 "-fno-math-errno",
                                 "-fno-exceptions",
                                 "-fno-trapping-math",
                                 "-w",
                                 "-fvisibility=hidden"};
  const openmp::InstructionSet set = openmp::instruction_set();
  if (set != openmp::InstructionSet::baseline) {
    flags.insert(flags.end(), {"-mavx2", "-mfma"});
  }
  if (set == openmp::InstructionSet::avx512) {
    flags.insert(flags.end(), {"-mavx512bw", "-mavx512vl"});
  }
  return flags;
}

std::string compile_for_host(const std::string& text, const std::vector<EmbeddedFile>& headers) {
  if (const std::optional<std::string> lack = lack_of_host_compiler()) {
    throw InputError(*lack);
  }
  const TemporaryFolder folder;
  for (const EmbeddedFile& header : headers) {
    save_text(folder / header.name, header.text);
  }
  save_text(folder / "update.cpp", text);
  std::vector<std::string> command = compiler_command();
  std::ranges::copy(host_compiler_flags(), std::back_inserter(command));
  command.insert(command.end(),
                 {"-I", folder / ".", folder / "update.cpp", "-o", folder / "update.so"});
  const FileDescriptor log(folder / "log", O_RDWR | O_CREAT | O_EXCL);
  if (!run_to_end(command, log) || !std::filesystem::exists(folder / "update.so")) {
    throw InputError(fmt::format("{} could not compile the equation; {}. It said: {:.1500}",
                                 command[0], compiler_cure, trimmed(contents_of(log))));
  }
  return contents_of(FileDescriptor(folder / "update.so", O_RDONLY));
}

}  // namespace spillway
