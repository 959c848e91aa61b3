#pragma once

#include <map>

#include "run/runner.hpp"
#include "tests/support/test_folder.hpp"

namespace spillway::test {

using Overrides = std::vector<std::string>;

inline Overrides operator+(Overrides first, const Overrides& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// By "file:/dataset".
using Datasets = std::map<std::string, std::vector<double>>;

/// The built-in ones, [stages] and [gray_scott].
KnownEquations test_equations();

/// What a run left in its output folder.
struct Results {
  Datasets datasets;
  std::string history;
  Plan plan;
  bool fused;
  Index gpu_bytes;
  Index fullest_gpu_bytes;
  std::vector<std::string> notes;
  Performance performance;
  Status status;
};

/// Runs a deck as `spillway run` would. Of several ranks, the lead alone reads the output.
Results run_deck_into(const std::filesystem::path& folder, const std::filesystem::path& deck,
                      const Overrides& overrides, const Machine& machine,
                      const Supervision& supervision, Ranks* ranks = nullptr);

/// The same, into a folder that it then removes.
Results run_deck(
    const std::filesystem::path& deck, const Overrides& overrides, const Machine& machine = {},
    const ProgressListener& progress = [](double) {});

/// Adds the least budget that those overrides allow. With room to spare, a managed grid never
/// leaves the GPU.
Overrides in_least_gpu_memory(const std::filesystem::path& deck, const Overrides& overrides);

/// The names of the outputs whose bits differ; empty if there are none.
std::string differences(const Results& first, const Results& second);
/// The same for those that are `expected`.
std::string differences(const Datasets& expected, const Datasets& found);

}  // namespace spillway::test
