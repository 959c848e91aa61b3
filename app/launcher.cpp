#include "app/launcher.hpp"

#include <cstdlib>
#include <fstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "core/text.hpp"

namespace spillway {
namespace {

/// Open MPI's; that of MPICH, Intel MPI and srun --mpi=pmi2; that of srun --mpi=pmix.
constexpr std::array launcher_variables{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK"};

/// How many processes a launcher started, if it says.
std::optional<Index> launched_count() {
  for (const char* name : launcher_variables) {
    if (std::getenv(name) != nullptr) {
      return number_in_environment(name == launcher_variables.back() ? "SLURM_STEP_NUM_TASKS"
                                                                     : name);
    }
  }
  return 1;
}

/// An MPI that does not know its launcher makes each process a world of one.
void check_joined(const Transport& transport) {
  const Index launched =
      launched_count().value_or(number_in_environment("PMIX_RANK").value_or(0) + 1);
  if (transport.size() == 1 && launched > 1) {
    throw InputError(fmt::format(
        "the launcher started {} processes, but this program's MPI finds itself alone, so each "
        "would take the whole grid; use the mpirun of the MPI that it was built with, or the srun "
        "--mpi that suits that one, or give --no-mpi to run each by itself",
        launched));
  }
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

bool was_launched(pid_t process) {
  return std::ranges::any_of(words_of(process, "environ"), [](const std::string& variable) {
    return std::ranges::count(launcher_variables, variable.substr(0, variable.find('='))) > 0;
  });
}

/// 0 if there is none.
pid_t parent_of(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  for (std::string word; status >> word && word != "PPid:";) {
  }
  pid_t parent = 0;
  return status >> parent ? parent : 0;
}

/// Whether the command that the launcher started holds this one's arguments, as a wrapper's does.
bool launcher_has_our_arguments() {
  pid_t started = getpid();
  while (was_launched(parent_of(started))) {
    started = parent_of(started);
  }
  const auto arguments = [](pid_t process) {
    const std::vector<std::string> words = words_of(process, "cmdline");
    return fmt::format("{}", fmt::join(words.begin() + (words.empty() ? 0 : 1), words.end(), " "));
  };
  return arguments(started).find(arguments(getpid())) != std::string::npos;
}

}  // namespace

bool under_launcher() {
  return launched_count() != 1;
}

Ranks start_ranks(std::optional<bool> wanted, const Listener& note) {
  if (!wanted.value_or(under_launcher())) {
    return {};
  }
  if (!wanted && !launcher_has_our_arguments()) {
    note("a launched script started this run, so it runs by itself; --mpi would join the others");
    return {};
  }
  std::unique_ptr<Transport> transport = start_mpi();
  if (!transport) {
    note("this build has no MPI, so each process runs the whole deck by itself");
  } else {
    check_joined(*transport);
  }
  return Ranks(std::move(transport));
}

}  // namespace spillway
