#include "app/bench.hpp"

#include <bit>
#include <cmath>
#include <fstream>

#include <fmt/format.h>

#include "app/general_heat.hpp"
#include "core/temporary_folder.hpp"
#include "engine/host_memory.hpp"
#include "io/compare.hpp"
#include "run/runner.hpp"

namespace spillway {
namespace {

/// So long along z that a quarter of it still streams that way, and has the same planes.
Triple<Index> shape_for(Index cells) {
  const auto root = static_cast<std::uint64_t>(std::cbrt(static_cast<double>(cells) / 3));
  const auto side = std::max<Index>(static_cast<Index>(std::bit_floor(root)), 16);
  return {side, side, std::max<Index>(cells / (side * side), 3 * side)};
}

/// An unfused step moves these bytes a cell, by what the stages that cover the grid declare.
/// Layers are left out.
Index least_step_bytes(const Equation& equation) {
  const Range planes = equation.stored.layout.planes();
  const auto bytes_of_cell = [&](FieldId field) {
    return equation.fields()[field].window ? 0 : equation.layout_of(field).value_bytes;
  };
  Index bytes = 0;
  for (const Stage& stage : equation.phases.front().step) {
    if (stage.covers(planes)) {
      for (const FieldRead& read : stage.reads) {
        bytes += bytes_of_cell(read.field);
      }
      for (const FieldId field : stage.writes) {
        bytes += bytes_of_cell(field);
      }
    }
  }
  return bytes;
}

/// The history sums every cell, and the fields have some cells of every plane.
bool have_same_bits(const std::filesystem::path& expected, const std::filesystem::path& found) {
  const auto history_in = [](const std::filesystem::path& folder) {
    std::ifstream file(folder / output_names::history);
    return std::string(std::istreambuf_iterator<char>(file), {});
  };
  bool same = history_in(expected) == history_in(found);
  for (const auto& entry : std::filesystem::directory_iterator(expected)) {
    if (const std::filesystem::path& file = entry.path(); file.extension() == ".h5") {
      same = same && compare_files(file, found / file.filename(), std::nullopt).same;
    }
  }
  return same;
}

}  // namespace

Bench::Bench(Machine machine, bool on_cpu, bool managed)
    : machine_(std::move(machine)),
      managed_(managed),
      gpu_(on_cpu ? nullptr : machine_.find_cuda(0).device) {
  if (managed && !(gpu_ && gpu_->info().concurrent_managed)) {
    throw InputError(
        "--managed: this needs a GPU with concurrent managed access, and a build with "
        "SPILLWAY_MANAGED on; spillway info shows what there is");
  }
  HostDevice host;
  const Index available = available_host_memory().bytes;
  const Index probe =
      std::min(std::max(8 * machine_.cache_bytes, least_probe_bytes), available / 8);
  host_rate_ = measure_rates(host, probe).device;
  device_name_ = host.info().name;
  usual_bytes_ = std::min(Index{1} << 30, available / 4);
  if (gpu_) {
    const DeviceInfo gpu = gpu_->info();
    device_name_ = gpu.name;
    gpu_rates_ = measure_rates(*gpu_, std::min(*gpu.free_bytes / 4, most_probe_bytes));
    gpu_rates_->migration =
        managed ? std::optional(measure_migration(*gpu_, *gpu.free_bytes)) : std::nullopt;
    usual_bytes_ = std::min({Index{32} << 30, available / 2, *gpu.free_bytes});
  }
}

Bench::Json Bench::run_case(const BenchDeck& deck, const Triple<Index>& shape,
                            std::vector<std::string> overrides,
                            const std::filesystem::path& folder) const {
  const std::filesystem::path file = folder.parent_path() / "deck.toml";
  write_whole_file(file, deck.text(shape, gpu_ ? 400 : 40));
  overrides.insert(overrides.end(),
                   {"output.directory=" + Json(folder.string()).dump(),
                    gpu_ ? "run.backend=cuda" : "run.backend=cpu", "run.cpu_share=0"});
  if (managed_) {
    overrides.insert(overrides.end(), {"output.final=true", "output.stride=[13, 11, 1]"});
  }
  Ranks alone;
  Problem problem(file, overrides, alone,
                  {.equations = deck.by_general_kernel ? KnownEquations{general_heat()}
                                                       : built_in_equations()});
  const Job job = plan_job(problem, Purpose::run, machine_);
  const Outcome outcome = run_job(problem, job, {});
  return {{"memory", name_of(job.plan.memory)},
          {"shape", problem.grid().shape},
          {"steps", outcome.reached.step},
          {"stored_cells", problem.equation->stored.cells()},
          {"step_bytes", least_step_bytes(*problem.equation)},
          {"gpu_bytes", job.gpu_bytes},
          {"gcells_per_second", outcome.performance.gcells_per_second}};
}

Bench::Json Bench::run_cases(const BenchDeck& deck, Index bytes) const {
  const TemporaryFolder folder;
  const Triple<Index> large = shape_for(bytes / deck.stored_bytes);
  const Triple<Index> small{large[0], large[1], gpu_ ? large[2] / 4 : large[2]};
  Json resident = run_case(deck, small, {"run.memory=device"}, folder / "resident");
  const auto rate = resident["gcells_per_second"].get<double>();
  resident["of_roofline"] = rate * 1e9 * resident["step_bytes"].get<double>() /
                            (gpu_rates_ ? gpu_rates_->device : host_rate_);
  Json cases{{"resident", resident}};
  const auto add = [&](const char* name, const Triple<Index>& shape,
                       const std::vector<std::string>& overrides, const char* twin) {
    Json& one = cases[name] = run_case(deck, shape, overrides, folder / name);
    one["of_resident"] = one["gcells_per_second"].get<double>() / rate;
    if (twin != nullptr) {
      one["same_bits"] = have_same_bits(folder / twin, folder / name);
    }
  };
  const std::string budget = fmt::format("run.gpu_memory={} B", bytes / 4);
  if (gpu_) {
    add("staged", large, {"run.memory=staged", budget}, nullptr);
  }
  if (managed_) {
    const std::string managed = "run.memory=managed";
    add("managed_fits", small, {managed}, "resident");
    // A budget alone would leave the driver room for the whole grid, and nothing to evict.
    const Index spare = gpu_->info().free_bytes.value() - bytes / 4;
    const Buffer ballast = spare > 0 ? gpu_->allocate(Space::device, spare) : nullptr;
    add("managed", large, {managed, budget}, "staged");
    add("page_faults", large, {managed, budget, "run.prefetch=false"}, "staged");
  }
  return cases;
}

}  // namespace spillway
