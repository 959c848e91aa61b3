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

/// What a run left in its output folder.
struct Results {
  std::map<std::string, std::vector<double>> datasets;  ///< By "file:/dataset".
  std::string history;
  Plan plan;
  Index gpu_bytes;
  Performance performance;
  Status status;
};

/// Runs a deck as `spillway run` would.
Results run_deck_into(const std::filesystem::path& folder, const std::filesystem::path& deck,
                      const Overrides& overrides, const Machine& machine,
                      const Supervision& supervision);

/// The same, into a folder that it then removes.
Results run_deck(
    const std::filesystem::path& deck, const Overrides& overrides, const Machine& machine = {},
    const ProgressListener& progress = [](double) {});

/// The names of the outputs whose bits differ; empty if there are none.
std::string differences(const Results& first, const Results& second);

}  // namespace spillway::test
