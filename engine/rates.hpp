#pragma once

#include "engine/device.hpp"

namespace spillway {

/// Ceilings, in bytes a second. Plans depend on little but their ratio, and the defaults have
/// that of a current data-centre card, for planning where no GPU is at hand.
struct Rates {
  double device = 3000e9;   ///< A copy within device memory, reads and writes together.
  double link = 43e9;       ///< Each way, with both ways busy.
  double lone_link = 55e9;  ///< With the other way idle.
  /// Of managed memory by prefetching, each way with both ways busy, if that has been measured.
  std::optional<double> migration;
  // These two are cautious guesses, and never measured.
  double disk = 1e9;      ///< Reads and writes together.
  double network = 10e9;  ///< Between two ranks, each way.
};

/// Times copies between two buffers of `bytes` on the device and two on the host. Smaller
/// buffers than `least_probe_bytes` would measure the GPU's cache.
Rates measure_rates(Device& device, Index bytes);

/// Takes up to so much `room` on the device. It allocates managed memory, and so is only for a user
/// who has asked for that.
double measure_migration(Device& device, Index room);

inline constexpr Index least_probe_bytes = Index{128} << 20;
inline constexpr Index most_probe_bytes = Index{4} << 30;

}  // namespace spillway
