#include "engine/balancer.hpp"

#include <bit>

namespace spillway {
namespace {

constexpr int slow_passes_to_give_up = 2;

/// Short passes hide less of their transfers.
bool comparable(Index steps, Index other) {
  return 4 * steps >= 3 * other && 3 * steps <= 4 * other;
}

/// Whether `count` is among `first`, twice that, four times that and so on.
bool is_turn(Index count, Index first) {
  return count >= first && std::has_single_bit(static_cast<std::uint64_t>(count));
}

double per_step(double seconds, const PassTimes& pass) {
  return seconds / static_cast<double>(pass.steps);
}

}  // namespace

double balanced_share(double gpu_seconds, double cpu_seconds) {
  constexpr double margin = 0.9;  // A late CPU stalls the GPU; an early one loses only its time.
  constexpr double most_share = 0.9;
  return std::min(margin * gpu_seconds / (margin * gpu_seconds + cpu_seconds), most_share);
}

double Balancer::share_for(Index steps) const {
  constexpr double least_saving = 0.003;
  if (passes_ == 0) {
    return trial_share_;
  }
  // A link's rate drifts with what else the machine does, so its pace is soon out of date.
  const bool link_binds = alone_.cost.link_seconds > alone_.cost.kernel_seconds;
  const bool needs_pace =
      unjudged_passes_ >= 2 || (link_binds ? passes_ % 16 == 0 : is_turn(passes_, 16));
  if (!comparable(steps, alone_.steps) || needs_pace) {
    return 0;
  }
  const double share =
      cpu_step_seconds_ > 0 ? balanced_share(gpu_step_seconds_, cpu_step_seconds_) : trial_share_;
  const bool pays = cpu_step_seconds_ == 0 || alone_.cost.saving(share, alone_.seam) > least_saving;
  const bool tries_again = is_turn(passes_ - 1, 32);
  return tries_again || (pays && slow_passes_ < slow_passes_to_give_up) ? share : 0;
}

void Balancer::observe(const PassTimes& pass) {
  if (pass.steps == 0) {
    return;
  }
  const bool is_warm = passes_++ > 0;
  if (pass.cpu_share > 0) {
    cpu_step_seconds_ = per_step(pass.cpu_seconds, pass) / pass.cpu_share;
    gpu_step_seconds_ =
        per_step(pass.seconds_until_seam, pass) / std::max(1 - pass.cpu_share, 1e-3);
  }
  if (is_warm) {
    pass.cpu_share > 0 ? judge(pass) : observe_alone(pass);
  }
}

void Balancer::observe_alone(const PassTimes& pass) {
  if (pass.steps < alone_.steps && !comparable(pass.steps, alone_.steps)) {
    return;
  }
  // The driver asks for the CPU's planes a few tiles early, which only a shared pass shows.
  const double step_seconds = per_step(pass.cost.seconds, pass);
  const bool is_timed = gpu_step_seconds_ > 0 && comparable(pass.steps, alone_.steps);
  gpu_step_seconds_ = is_timed ? std::min(gpu_step_seconds_, step_seconds) : 0.9 * step_seconds;
  alone_ = pass;
  paces_[pass.kind] = step_seconds;
  unjudged_passes_ = 0;
}

void Balancer::judge(const PassTimes& pass) {
  constexpr double beyond_noise = 1.03;
  const auto pace = paces_.find(pass.kind);
  if (pace == paces_.end()) {
    ++unjudged_passes_;
    return;
  }
  unjudged_passes_ = 0;
  const double ratio = per_step(pass.cost.seconds, pass) / pace->second;
  // A smaller share cures lateness, but not contention.
  const bool is_hopeless = ratio > beyond_noise && pass.cpu_seconds <= pass.seconds_until_seam;
  slow_passes_ = ratio <= 1 ? 0 : slow_passes_ + (is_hopeless ? slow_passes_to_give_up : 1);
}

}  // namespace spillway
