#pragma once

#include "engine/planner.hpp"
#include "io/deck/deck.hpp"

namespace spillway {

enum class Backend { cuda, cpu, kokkos };

constexpr std::string_view name_of(Backend backend) {
  constexpr std::array<std::string_view, 3> names{"cuda", "cpu", "kokkos"};
  return names[static_cast<int>(backend)];
}

inline constexpr std::array backend_choices{Backend::cuda, Backend::cpu, Backend::kokkos};
inline constexpr std::array memory_choices{MemoryMode::managed, MemoryMode::mapped,
                                           MemoryMode::staged, MemoryMode::device};

/// [run]. What is unset is chosen automatically. Nothing here changes the result.
struct RunSettings {
  std::optional<Backend> backend;
  std::optional<Index> gpu_memory;
  std::optional<Index> host_memory;
  std::optional<bool> fusion;
  PlanOverrides overrides;
  std::optional<std::filesystem::path> trace;
  // The rest are for a survey.
  std::optional<Index> shots_at_once;
  std::optional<Index> stored_states;
  std::optional<Portion> part;
};

RunSettings read_run(const DeckValue& section);
/// run.part and run.parts.
std::optional<Portion> read_part(const DeckValue& section);

}  // namespace spillway
