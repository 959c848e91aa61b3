#include <bit>
#include <cmath>
#include <iostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/bench_decks.hpp"
#include "app/commands.hpp"
#include "app/general_heat.hpp"
#include "core/temporary_folder.hpp"
#include "core/text.hpp"
#include "engine/host_memory.hpp"
#include "run/runner.hpp"

namespace spillway {
namespace {

using Json = nlohmann::ordered_json;

struct Ceilings {
  std::string device;
  double host;
  std::optional<Rates> gpu;
  Index usual_bytes;  ///< Of a grid that is worth timing here.

  double copy() const { return gpu ? gpu->device : host; }
};

Ceilings measure_ceilings(const BenchOptions& options) {
  HostDevice host;
  const Index available = available_host_memory().bytes;
  const Index host_probe =
      std::min(std::max(8 * cpu_cache_bytes(), least_probe_bytes), available / 8);
  Ceilings found{host.info().name, measure_rates(host, host_probe).device, std::nullopt,
                 std::min(Index{1} << 30, available / 4)};
  const FoundDevice cuda = options.on_cpu ? FoundDevice{} : find_cuda_device();
  if (options.managed && !(cuda.device && cuda.device->info().concurrent_managed)) {
    throw InputError(
        "--managed: this needs a GPU with concurrent managed access, and a build with "
        "SPILLWAY_MANAGED on; spillway info shows what there is");
  }
  if (cuda.device) {
    const DeviceInfo gpu = cuda.device->info();
    found.device = gpu.name;
    found.gpu = measure_rates(*cuda.device, std::min(*gpu.free_bytes / 4, most_probe_bytes));
    found.usual_bytes = std::min({Index{32} << 30, available / 2, *gpu.free_bytes});
  }
  return found;
}

/// Long along z, as suits streaming.
Triple<Index> shape_for(Index cells) {
  const auto root = static_cast<std::uint64_t>(std::cbrt(static_cast<double>(cells) / 2));
  const auto side = std::max<Index>(static_cast<Index>(std::bit_floor(root)), 16);
  return {side, side, std::max<Index>(cells / (side * side), 16)};
}

/// An unfused step moves these bytes a cell, by what the stages that cover the grid declare.
Index least_step_bytes(const Equation& equation) {
  const Range planes = equation.stored.layout.planes();
  Index bytes = 0;
  for (const Stage& stage : equation.phases.front().step) {
    if (stage.covers(planes)) {
      for (const FieldRead& read : stage.reads) {
        bytes += equation.layout_of(read.field).value_bytes;
      }
      for (const FieldId field : stage.writes) {
        bytes += equation.layout_of(field).value_bytes;
      }
    }
  }
  return bytes;
}

Json run_case(const BenchDeck& deck, const Triple<Index>& shape, Index steps,
              std::vector<std::string> overrides) {
  const TemporaryFolder folder;
  write_whole_file(folder / "deck.toml", deck.text(shape, steps));
  overrides.push_back("output.directory=" + Json((folder / "out").string()).dump());
  Ranks alone;
  Problem problem(folder / "deck.toml", overrides, alone,
                  {.equations = deck.by_general_kernel ? KnownEquations{general_heat()}
                                                       : built_in_equations()});
  const Job job = plan_job(problem, Purpose::run);
  const Outcome outcome = run_job(problem, job, {});
  return {{"memory", name_of(job.plan.memory)},
          {"shape", problem.grid().shape},
          {"steps", outcome.reached.step},
          {"stored_cells", problem.equation->stored.cells()},
          {"step_bytes", least_step_bytes(*problem.equation)},
          {"gpu_bytes", job.gpu_bytes},
          {"gcells_per_second", outcome.performance.gcells_per_second}};
}

/// Resident, and then four times as many planes under a budget of a quarter of their size.
Json run_deck_cases(const BenchDeck& deck, Index bytes, const Ceilings& ceilings, bool managed) {
  const Index steps = ceilings.gpu ? 400 : 40;
  const Triple<Index> large = shape_for(bytes / deck.stored_bytes);
  const Triple<Index> small{large[0], large[1], ceilings.gpu ? large[2] / 4 : large[2]};
  const std::string backend = ceilings.gpu ? "run.backend=cuda" : "run.backend=cpu";
  Json cases{{"resident", run_case(deck, small, steps, {backend, "run.memory=device"})}};
  const auto rate = [&](const char* name) {
    return cases[name]["gcells_per_second"].get<double>();
  };
  cases["resident"]["of_roofline"] =
      rate("resident") * 1e9 * cases["resident"]["step_bytes"].get<double>() / ceilings.copy();
  for (const char* memory : {"staged", "managed"}) {
    if (ceilings.gpu && (managed || std::string_view(memory) == "staged")) {
      cases[memory] = run_case(deck, large, steps,
                               {backend, fmt::format("run.memory={}", memory), "run.cpu_share=0",
                                fmt::format("run.gpu_memory={} B", bytes / 4)});
      cases[memory]["of_resident"] = rate(memory) / rate("resident");
    }
  }
  return cases;
}

Json describe_ceilings(const Ceilings& ceilings) {
  Json rates{{"host_bytes_per_second", ceilings.host}};
  if (ceilings.gpu) {
    rates.update({{"device_bytes_per_second", ceilings.gpu->device},
                  {"link_bytes_per_second", ceilings.gpu->link},
                  {"one_way_link_bytes_per_second", ceilings.gpu->lone_link}});
  }
  return rates;
}

void print_ceilings(const Ceilings& ceilings) {
  std::cout << fmt::format("device   {}\nhost     copies {:.1f} GB/s, reads and writes together\n",
                           ceilings.device, ceilings.host / 1e9);
  if (ceilings.gpu) {
    std::cout << fmt::format(
        "gpu      copies {:.0f} GB/s\nlink     {:.1f} GB/s one way, {:.1f} each way at once\n",
        ceilings.gpu->device / 1e9, ceilings.gpu->lone_link / 1e9, ceilings.gpu->link / 1e9);
  }
  std::cout << std::flush;
}

void print_cases(const std::string& name, const Json& cases) {
  for (const auto& entry : cases.items()) {
    const Json& run = entry.value();
    const bool resident = entry.key() == "resident";
    std::cout << fmt::format("{:<15} {:<9} {:<20} {:>7.3g} Gcell/s  {:.2f} of {}\n", name,
                             entry.key(), format_shape(run["shape"].get<Triple<Index>>()),
                             run["gcells_per_second"].get<double>(),
                             run[resident ? "of_roofline" : "of_resident"].get<double>(),
                             resident ? "the roofline" : "resident")
              << std::flush;
  }
}

}  // namespace

ExitStatus bench_command(const BenchOptions& options) {
  constexpr Index least_bytes = Index{4} << 20;
  const Index asked = options.size ? parse_bytes(*options.size).value_or(0) : 0;
  if (options.size && asked < least_bytes) {
    throw InputError(
        fmt::format("command line: --size: '{}' is not a size of 4 MiB or more; give "
                    "one with its unit, such as 8GiB",
                    *options.size));
  }
  if (const MemoryLimit memory = available_host_memory(); asked > memory.bytes) {
    throw InputError(
        fmt::format("command line: --size: only {} of host memory is available {}; give less",
                    format_bytes(memory.bytes), memory.source));
  }
  const Ceilings ceilings = measure_ceilings(options);
  if (!options.as_json) {
    print_ceilings(ceilings);
  }
  Json report{{"device", ceilings.device}, {"ceilings", describe_ceilings(ceilings)}};
  for (const BenchDeck& deck : bench_decks()) {
    if (options.only.empty() || std::ranges::count(options.only, deck.name) > 0) {
      const Json cases = run_deck_cases(deck, options.size ? asked : ceilings.usual_bytes, ceilings,
                                        options.managed);
      (deck.by_general_kernel ? report : report["equations"])[deck.name] = cases;
      if (!options.as_json) {
        print_cases(deck.name, cases);
      }
    }
  }
  if (options.as_json) {
    std::cout << report.dump(2) << '\n';
  }
  return ExitStatus::done;
}

}  // namespace spillway
