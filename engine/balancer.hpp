#pragma once

#include <map>
#include <tuple>

#include "engine/cost_model.hpp"

namespace spillway {

/// Only passes of one kind can be compared. Records add stages, and passes that overlap their
/// neighbours count some of each other's work.
struct PassKind {
  Index stages = 0;
  bool began_early = false;
  bool began_next = false;

  bool operator<(const PassKind& other) const {
    return std::tie(stages, began_early, began_next) <
           std::tie(other.stages, other.began_early, other.began_next);
  }
};

/// What one pass took.
struct PassTimes {
  Index steps = 0;
  PassKind kind;
  PassCost cost;
  double seam = 0;  ///< See PassCost::saving.
  double cpu_share = 0;
  double cpu_seconds = 0;
  double seconds_until_seam = 0;  ///< When the GPU was ready for the CPU's planes.
};

/// The share that the CPU ends just before the GPU needs it, from the time that each would take for
/// all.
double balanced_share(double gpu_seconds, double cpu_seconds);

/// Chooses the CPU's share of each pass from the times of those before.
///
/// The first pass is cold and sets no pace, so it serves to time the CPU on a small share. The
/// second is the GPU's alone. Then the CPU gets what it can finish in time, if that spares the link
/// or the kernels more than the seam costs. If passes are slower all the same, because the two
/// contend for memory, the share falls to zero. Both ways are tried again, ever more rarely.
class Balancer {
 public:
  explicit Balancer(double trial_share) : trial_share_(trial_share) {}

  double share_for(Index steps) const;
  void observe(const PassTimes& pass);

 private:
  void observe_alone(const PassTimes& pass);
  void judge(const PassTimes& pass);

  double trial_share_;
  Index passes_ = 0;
  PassTimes alone_;                   ///< The last of the GPU's own that was not short.
  std::map<PassKind, double> paces_;  ///< Its seconds for a step.
  double cpu_step_seconds_ = 0;
  double gpu_step_seconds_ = 0;  ///< Until the seam, if that lay at the top.
  int slow_passes_ = 0;
  int unjudged_passes_ = 0;
};

}  // namespace spillway
