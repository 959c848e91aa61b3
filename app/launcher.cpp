#include "app/launcher.hpp"

#include <cstdlib>
#include <fstream>

#include <fmt/core.h>
#include <unistd.h>

namespace spillway {
namespace {

/// Open MPI's; that of MPICH, Intel MPI and srun --mpi=pmi2; that of srun --mpi=pmix.
constexpr std::array launcher_variables{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK"};

bool is_one(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && std::string_view(value) == "1";
}

/// The words of a process's "cmdline" or "environ"; none if they are not ours to read.
std::vector<std::string> words_of(pid_t process, const char* list) {
  std::ifstream file(fmt::format("/proc/{}/{}", process, list));
  std::vector<std::string> words;
  for (std::string word; std::getline(file, word, '\0');) {
    words.push_back(word);
  }
  return words;
}

bool any_holds(const std::vector<std::string>& words, std::string_view part) {
  return std::ranges::any_of(
      words, [part](const std::string& word) { return word.find(part) != std::string::npos; });
}

/// As opposed to the launcher itself, or a wrapper such as a profiler, which has our arguments.
bool parent_is_launched_script() {
  const std::vector<std::string> variables = words_of(getppid(), "environ");
  const std::vector<std::string> command = words_of(getppid(), "cmdline");
  const std::vector<std::string> own = words_of(getpid(), "cmdline");
  return std::ranges::any_of(launcher_variables,
                             [&](const char* name) { return any_holds(variables, name); }) &&
         !own.empty() && !std::all_of(own.begin() + 1, own.end(), [&](const std::string& word) {
           return any_holds(command, word);
         });
}

}  // namespace

bool under_launcher() {
  const auto* found = std::ranges::find_if(
      launcher_variables, [](const char* name) { return std::getenv(name) != nullptr; });
  return found != launcher_variables.end() &&
         !is_one(*found == launcher_variables.back() ? "SLURM_STEP_NUM_TASKS" : *found);
}

Ranks start_ranks(std::optional<bool> wanted, const Listener& note) {
  if (!wanted.value_or(under_launcher())) {
    return {};
  }
  if (!wanted && parent_is_launched_script()) {
    note("a launched script started this run, so it runs by itself; --mpi would join the others");
    return {};
  }
  std::unique_ptr<Transport> transport = start_mpi();
  if (!transport) {
    note("this build has no MPI, so each process runs the whole deck by itself");
  }
  return Ranks(std::move(transport));
}

}  // namespace spillway
