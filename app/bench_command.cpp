#include <iostream>

#include <fmt/format.h>

#include "app/bench.hpp"
#include "app/commands.hpp"
#include "core/text.hpp"
#include "engine/host_memory.hpp"
#include "run/summary.hpp"

namespace spillway {
namespace {

using Json = Bench::Json;

Json describe_ceilings(const Bench& bench) {
  Json rates{{"host_bytes_per_second", bench.host_rate()}};
  if (const std::optional<Rates>& gpu = bench.gpu_rates()) {
    rates.update(describe_rates(*gpu));
  }
  return rates;
}

void print_ceilings(const Bench& bench) {
  std::cout << fmt::format("device   {}\nhost     copies {:.1f} GB/s, reads and writes together\n",
                           bench.device_name(), bench.host_rate() / 1e9);
  if (const std::optional<Rates>& gpu = bench.gpu_rates()) {
    std::cout << fmt::format(
        "gpu      copies {:.0f} GB/s\nlink     {:.1f} GB/s one way, {:.1f} each way at once\n",
        gpu->device / 1e9, gpu->lone_link / 1e9, gpu->link / 1e9);
    if (gpu->migration) {
      std::cout << fmt::format("managed  migrates {:.1f} GB/s each way at once\n",
                               *gpu->migration / 1e9);
    }
  }
  std::cout << std::flush;
}

void print_cases(const std::string& name, const Json& cases) {
  for (const auto& entry : cases.items()) {
    const Json& run = entry.value();
    const bool resident = entry.key() == "resident";
    const char* bits = run.value("same_bits", true) ? ", same bits" : ", OTHER BITS";
    std::cout << fmt::format("{:<15} {:<12} {:<20} {:>7.3g} Gcell/s  {:.2f} of {}{}\n", name,
                             entry.key(), format_shape(run["shape"].get<Triple<Index>>()),
                             run["gcells_per_second"].get<double>(),
                             run[resident ? "of_roofline" : "of_resident"].get<double>(),
                             resident ? "the roofline" : "resident",
                             run.contains("same_bits") ? bits : "")
              << std::flush;
  }
}

/// Returns 0 if none is given.
Index asked_bytes(const BenchOptions& options) {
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
  return asked;
}

/// A machine with no compiler can still time the other equations. It gets no cases for this one.
Json cases_of(const Bench& bench, const BenchDeck& deck, Index asked, const BenchOptions& options) {
  try {
    return bench.run_cases(deck, asked > 0 ? asked : bench.usual_bytes());
  } catch (const InputError& error) {
    if (!deck.needs_compiler || !options.only.empty()) {
      throw;
    }
    std::cerr << fmt::format("note: {} is left out: {}\n", deck.name, error.what());
    return {};
  }
}

}  // namespace

ExitStatus bench_command(const BenchOptions& options) {
  const Index asked = asked_bytes(options);
  if (options.managed) {
    std::cerr
        << "warning: --managed fills the GPU and oversubscribes it, which can stall or hang it "
           "for everyone who shares it; use it only on a card of your own\n";
  }
  const Bench bench({}, options.on_cpu, options.managed);
  if (!options.as_json) {
    print_ceilings(bench);
  }
  Json report{{"device", bench.device_name()}, {"ceilings", describe_ceilings(bench)}};
  bool same_bits = true;
  for (const BenchDeck& deck : bench_decks()) {
    if (options.only.empty() || std::ranges::count(options.only, deck.name) > 0) {
      const Json cases = cases_of(bench, deck, asked, options);
      if (cases.empty()) {
        continue;
      }
      (deck.by_general_kernel ? report : report["equations"])[deck.name] = cases;
      same_bits = same_bits && std::all_of(cases.begin(), cases.end(), [](const Json& run) {
                    return run.value("same_bits", true);
                  });
      if (!options.as_json) {
        print_cases(deck.name, cases);
      }
    }
  }
  if (options.as_json) {
    std::cout << report.dump(2) << '\n';
  }
  return same_bits ? ExitStatus::done : ExitStatus::different;
}

}  // namespace spillway
