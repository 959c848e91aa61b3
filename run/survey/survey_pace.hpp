#pragma once

#include "run/runner.hpp"

namespace spillway {

/// Says when a rank of a survey is to stop, or to write a checkpoint. The ranks run their shots
/// apart, and meet about once a second to hear whether any has failed or must stop.
class SurveyPace {
 public:
  /// Every rank makes one at the same time, and then tries the disk for a checkpoint of so many
  /// bytes.
  SurveyPace(const Problem& problem, const Supervision& supervision, const OutputFolder& folder,
             const Timeline& timeline, double bytes);

  void note_pass(double seconds);
  /// A batch starts, or has been saved, with so many steps done.
  void note_saved(Index steps);

  /// Whether to stop after the last pass, if that takes so many bytes.
  bool stops(double bytes);
  bool is_checkpoint_due(Index steps) const;
  /// Whether the next pass may begin within one that ends with so many steps done.
  bool may_go_on(double bytes, Index steps) const;

  /// For a rank that has no more to run. Returns why any has stopped, once none is running.
  std::string wait_for_others();
  /// Empty if there is time to write so many bytes.
  std::string reason_not_to_write(double bytes) const { return own_reason(0, bytes); }

 private:
  std::string own_reason(Index passes, double bytes) const;
  /// Returns whether any rank is still running.
  bool meet(bool is_running);

  const Problem& problem_;
  const Supervision& supervision_;
  const Timeline& timeline_;
  std::optional<TimeLimit> limit_;
  std::optional<Deadline> deadline_;
  bool is_timed_ = false;
  std::string reason_;
  double met_at_ = 0;
  double saved_at_ = 0;
  Index saved_steps_ = 0;
};

}  // namespace spillway
