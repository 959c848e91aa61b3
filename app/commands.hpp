#pragma once

#include <exception>
#include <optional>
#include <string>
#include <vector>

namespace spillway {

enum class ExitStatus { done = 0, different = 1, bad_input = 2, failed = 3, stopped = 75 };

/// Prints the error if `aloud`.
ExitStatus report_failure(const std::exception& error, bool aloud = true);

struct DeckArguments {
  std::string file;
  std::vector<std::string> overrides;
  bool resume = false;
  std::optional<int> caller;  ///< Its socket.
};

struct RunOptions {
  std::optional<std::string> walltime;
  std::optional<bool> mpi;
  bool overwrite = false;
};

struct PlanOptions {
  bool picture = false;
  bool as_json = false;
  std::optional<std::string> assumed_gpu;
  std::optional<int> ranks;
  std::optional<int> ranks_per_node;
};

struct BenchOptions {
  bool as_json = false;
  bool on_cpu = false;
  bool managed = false;
  std::optional<std::string> size;
  std::vector<std::string> only;
};

ExitStatus bench_command(const BenchOptions& options);
ExitStatus run_command(const DeckArguments& deck, const RunOptions& options);
ExitStatus plan_command(const DeckArguments& deck, const PlanOptions& options);
ExitStatus compare_command(const std::string& first, const std::string& second,
                           std::optional<double> tolerance);
ExitStatus info_command();
ExitStatus schema_command();
/// With no name, it lists them.
ExitStatus example_command(const std::optional<std::string>& name,
                           const std::optional<std::string>& file);

}  // namespace spillway
