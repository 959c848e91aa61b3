#include "engine/balancer.hpp"

#include <bit>

namespace spillway {
namespace {

constexpr double margin = 0.92;  // A late CPU stalls the GPU; an early one loses only its own time.
constexpr double most_share = 0.9;
constexpr int slow_passes_to_give_up = 2;
constexpr Index first_recheck = 8;  // In passes; later ones come ever more rarely.

/// The CPU's share at which both end together, from the time that each would take for all.
double balanced_share(double gpu_alone, double cpu_alone) {
  return std::min(gpu_alone / (gpu_alone + cpu_alone), most_share);
}

}  // namespace

bool Balancer::comparable(Index steps) const {
  return 4 * steps >= 3 * alone_steps_ && 3 * steps <= 4 * alone_steps_;
}

double Balancer::share_for(Index steps) const {
  const bool recheck =
      passes_ >= first_recheck && std::has_single_bit(static_cast<std::uint64_t>(passes_));
  return comparable(steps) && !recheck && slow_passes_ < slow_passes_to_give_up ? share_ : 0;
}

void Balancer::observe(const PassTimes& pass) {
  if (pass.steps == 0) {
    return;
  }
  ++passes_;
  const double step_seconds = pass.seconds / static_cast<double>(pass.steps);
  if (pass.cpu_share == 0) {
    if (comparable(pass.steps) || pass.steps > alone_steps_) {
      alone_steps_ = pass.steps;
      alone_step_seconds_ = step_seconds;
      share_ = balanced_share(margin * step_seconds, cpu_step_seconds_);
    }
    return;
  }
  slow_passes_ = step_seconds > alone_step_seconds_ ? slow_passes_ + 1 : 0;
  const double cpu_alone = pass.cpu_seconds / pass.cpu_share;
  const double gpu_alone = margin * pass.seconds_until_seam / std::max(1 - pass.cpu_share, 1e-3);
  cpu_step_seconds_ = cpu_alone / static_cast<double>(pass.steps);
  share_ = balanced_share(gpu_alone, cpu_alone);
}

}  // namespace spillway
