#pragma once

#include "run/resumption.hpp"
#include "run/survey/batch_record.hpp"
#include "run/survey/partial_sums.hpp"

namespace spillway {

/// The work on a survey that lies on disk: a checkpoint for each batch, and a gradient's partial
/// sums.
class Ledger {
 public:
  using Files = std::vector<std::filesystem::path>;

  struct Entry : BatchRecord {
    std::filesystem::path file;
  };

  /// A batch that is still to run.
  struct Task {
    Range turns;
    std::optional<std::filesystem::path> begun;
    Index steps_done = 0;  ///< Of all its shots.
  };

  /// The checkpoints and sums in a folder.
  static Files files_in(const std::filesystem::path& folder);
  /// Those in the output folder and, unless this job is a part, in its parts'. It reads them whole,
  /// and leaves out any that are damaged. Throws InputError if one is of another problem.
  static Files sound_files(const Problem& problem, const Identity& identity, const Listener& warn);

  Ledger(const Problem& problem, const Identity& identity, const Files& files);

  /// In the order of their turns.
  const std::vector<Entry>& finished() const { return finished_; }
  PartialSums& sums() { return sums_; }
  /// What is left of some turns, in batches of up to so many.
  std::vector<Task> tasks(Range turns, Index together) const;
  Index shots_done(Range turns) const {
    return std::count(done_.begin() + turns.begin, done_.begin() + turns.end, true);
  }
  /// The steps of those turns that are done, counted as checkpoints' names count them.
  Index steps_done(Range turns) const;

 private:
  const Survey& survey_;
  PartialSums sums_;
  std::vector<Entry> finished_;
  std::vector<Entry> begun_;  ///< Those that have got furthest come first.
  std::vector<bool> done_;    ///< By turn.
};

/// A survey's checkpoints are named after a count of steps that goes on from shot to shot, and this
/// is one shot's part of it.
inline Index counted_steps(const Survey& survey) {
  return std::max<Index>(survey.steps * (survey.gradient ? 2 : 1), 1);
}

}  // namespace spillway
