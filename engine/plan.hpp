#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "engine/bands.hpp"
#include "engine/schedule.hpp"
#include "engine/workload.hpp"

namespace spillway {

/// Where the grid lives. `host` is a run with no GPU.
enum class MemoryMode { host, device, staged, mapped, managed };

constexpr std::string_view name_of(MemoryMode mode) {
  constexpr std::array<std::string_view, 5> names{"host", "device", "staged", "mapped", "managed"};
  return names[static_cast<int>(mode)];
}

/// Uploads, kernels and downloads each work on a slab of their own.
inline constexpr Index slabs_in_flight = 3;

/// The slabs in each of a file's two buffers: those of the queued tiles, and two for the disk.
inline constexpr Index slabs_beside_file = slabs_in_flight + 3;

/// How a workload is to run. Nothing in it changes the result.
struct Plan {
  MemoryMode memory = MemoryMode::host;
  bool prefetch = true;  ///< For managed memory.
  bool stays = false;    ///< Managed memory that fits is left on the GPU between passes.
  /// With `host` or `staged` memory, the folder whose files are the arrays' homes.
  std::optional<std::filesystem::path> scratch;
  Index least_inbox = 0;  ///< In planes. Between passes, a file's inbox gathers long strips.
  Index slab = 1;
  Index steps_per_pass = 1;  ///< At most.
  bool overlaps = false;     ///< Whether a pass may begin in the last tiles of the one before.
  /// The CPU's part of the work beside a GPU; none means that measured times decide.
  std::optional<double> cpu_share = 0;
  Index cpu_planes = 0;  ///< The most planes that the CPU can take beside a GPU.
  Index cpu_slab = 1;
  int cpu_threads = 1;
  Banding cpu_banding;
  double trial_share = 0;  ///< An automatic share starts from this.
  /// Whether the GPU's temporary arrays have room for the CPU's to arrive while kernels run.
  bool uploads_seam = false;
};

Schedule schedule_of(const Workload& workload, const Plan& plan, const Lean& lean);
/// That of the plan's deepest pass.
Schedule schedule_of(const Workload& workload, const Plan& plan);

/// Passes use each of so many sides of the records in turn.
inline int record_sides(const Workload& workload, const Plan& plan) {
  return plan.overlaps || workload.keeps_records ? 2 : 1;
}

/// Whether the next pass can begin once so many planes are fetched: its first must be home again,
/// and the tiles that it takes early must leave it some that fetch.
bool can_overlap(const Workload& workload, const Plan& plan, Index fetched);

/// What a plan sets aside for one array, in planes.
struct Placement {
  Range planes;        ///< All that exist, ghosts included.
  Index home = 0;      ///< Its lasting copy, if that is in memory; none for a temporary array.
  Index file = 0;      ///< Its lasting copy, if that is in a file.
  Index inbox = 0;     ///< A ring on the host, from the file to the device.
  Index outbox = 0;    ///< The same, on the way back.
  Index ring = 0;      ///< A ring in device memory, where kernels do not work on the home.
  Index window = 0;    ///< What prefetching keeps of a managed home on the device.
  Index cpu_ring = 0;  ///< A temporary array for the CPU's share; none if `cpu_seam` holds it all.
  Index cpu_seam = 0;  ///< What the GPU needs of that array.
};

Placement place(const Workload& workload, const Plan& plan, const ArraySpec& array);

/// Of a host buffer through which a grid in device memory or files is loaded and read. Between
/// ranks there are two, which managed memory needs too.
Index transfer_buffer_bytes(const Workload& workload, const Plan& plan);

struct Footprint {
  Index host_bytes = 0;
  Index gpu_bytes = 0;
  Index file_bytes = 0;
  /// Managed planes that have left the GPU keep their room there, until something else needs it.
  Index lingering_bytes = 0;
};

Footprint footprint(const Workload& workload, const Plan& plan);

}  // namespace spillway
