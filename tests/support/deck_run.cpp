#include "tests/support/deck_run.hpp"

#include <cstring>
#include <numeric>
#include <sstream>

#include "docs/examples/gray_scott/gray_scott.hpp"
#include "solvers/sections/keys.hpp"
#include "tests/support/random_scheme.hpp"

namespace spillway::test {
namespace {

std::vector<double> values_of(const hdf5::Dataset& dataset) {
  const std::vector<hsize_t> extents = dataset.extents();
  std::vector<double> values(
      std::accumulate(extents.begin(), extents.end(), hsize_t{1}, std::multiplies()));
  dataset.read({std::vector<hsize_t>(extents.size()), extents}, values);
  return values;
}

}  // namespace

KnownEquations test_equations() {
  KnownEquations equations = built_in_equations();
  equations.push_back({{{"stages"}, schema::time_section(schema::time())}, read_random_scheme});
  equations.push_back({gray_scott::deck_sections(), gray_scott::read_equation});
  return equations;
}

Results run_deck_into(const std::filesystem::path& folder, const std::filesystem::path& deck,
                      const Overrides& overrides, const Machine& machine,
                      const Supervision& supervision, Ranks* ranks) {
  Ranks alone;
  Problem problem(deck, overrides + Overrides{"output.directory=" + folder.string()},
                  ranks != nullptr ? *ranks : alone,
                  {.resume = supervision.succession.resume, .equations = test_equations()});
  const Job job = plan_job(problem, Purpose::run, machine);
  const Outcome outcome = run_job(problem, job, supervision);
  Results results{.plan = job.plan,
                  .fused = problem.workload.fused,
                  .gpu_bytes = job.gpu_bytes,
                  .fullest_gpu_bytes = job.fullest_gpu_bytes,
                  .notes = job.notes,
                  .performance = outcome.performance,
                  .status = outcome.status};
  if (!problem.ranks.leads()) {
    return results;
  }
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".h5" &&
        !entry.path().stem().string().starts_with("checkpoint")) {
      const hdf5::File file = hdf5::File::open(entry.path());
      for (const std::string& name : file.dataset_names()) {
        results.datasets[entry.path().filename().string() + ":" + name] =
            values_of(file.open_dataset(name));
      }
    }
  }
  std::ostringstream history;
  history << std::ifstream(folder / output_names::history).rdbuf();
  results.history = history.str();
  return results;
}

Results run_deck(const std::filesystem::path& deck, const Overrides& overrides,
                 const Machine& machine, const ProgressListener& progress) {
  const TestFolder temporary;
  return run_deck_into(temporary / "out", deck, overrides, machine, {.progress = progress});
}

Overrides in_least_gpu_memory(const std::filesystem::path& deck, const Overrides& overrides) {
  Ranks alone;
  const Problem problem(deck, overrides, alone, {.equations = test_equations()});
  const Footprint least = least_footprint(
      problem.workload, problem.equation->turns_in(problem.clock().steps), problem.run.overrides);
  return overrides + Overrides{"run.gpu_memory=" + std::to_string(least.gpu_bytes) + " B"};
}

std::string differences(const Results& first, const Results& second) {
  std::string names = first.history == second.history ? "" : "history.csv ";
  names += first.datasets.size() == second.datasets.size() ? "" : "(the list of files) ";
  return names + differences(first.datasets, second.datasets);
}

std::string differences(const Datasets& expected, const Datasets& found) {
  std::string names;
  for (const auto& [name, values] : expected) {
    const auto other = found.find(name);
    if (other == found.end() || other->second.size() != values.size() ||
        std::memcmp(values.data(), other->second.data(), values.size() * sizeof(double)) != 0) {
      names += name + " ";
    }
  }
  return names;
}

}  // namespace spillway::test
