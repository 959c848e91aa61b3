#pragma once

#include "engine/planner.hpp"
#include "io/deck/deck.hpp"

namespace spillway {

enum class Backend { cuda, cpu, kokkos };

constexpr std::string_view name_of(Backend backend) {
  constexpr std::array<std::string_view, 3> names{"cuda", "cpu", "kokkos"};
  return names[static_cast<int>(backend)];
}

/// [run]. What is unset is chosen automatically. Nothing here changes the result.
struct RunSettings {
  std::optional<Backend> backend;
  std::optional<Index> gpu_memory;
  std::optional<Index> host_memory;
  std::optional<bool> fusion;
  PlanOverrides overrides;
  std::optional<std::filesystem::path> trace;
};

RunSettings read_run(const DeckValue& section);

}  // namespace spillway
