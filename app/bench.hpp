#pragma once

#include <nlohmann/json.hpp>

#include "app/bench_decks.hpp"
#include "run/job.hpp"

namespace spillway {

/// Times problems on a machine, beside what its memories and link can do.
class Bench {
 public:
  using Json = nlohmann::ordered_json;

  /// It touches managed memory only if told to, and throws InputError if there is then none.
  Bench(Machine machine, bool on_cpu, bool managed);

  const std::string& device_name() const { return device_name_; }
  double host_rate() const { return host_rate_; }
  const std::optional<Rates>& gpu_rates() const { return gpu_rates_; }
  /// Of a grid that is worth timing here.
  Index usual_bytes() const { return usual_bytes_; }

  /// Resident, and then four times as many planes, of so many `bytes`, under a budget of a quarter
  /// of their size. Managed cases also say whether they had the `same_bits`.
  Json run_cases(const BenchDeck& deck, Index bytes) const;

 private:
  /// Leaves its output in a `folder`.
  Json run_case(const BenchDeck& deck, const Triple<Index>& shape,
                std::vector<std::string> overrides, const std::filesystem::path& folder) const;

  Machine machine_;
  bool managed_;
  std::unique_ptr<Device> gpu_;
  std::string device_name_;
  double host_rate_ = 0;
  std::optional<Rates> gpu_rates_;
  Index usual_bytes_ = 0;
};

}  // namespace spillway
