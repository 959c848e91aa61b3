#pragma once

#include "run/identity.hpp"

namespace spillway {

struct WrittenCheckpoint {
  double bytes;
  double seconds;
};

/// Writes a run's checkpoints, and keeps the newest two. Every rank writes its own planes.
///
/// Each holds all the traces so far. So that a run's time does not grow as the square of its
/// length, an outdated file is made into the next one, and only the later samples are written.
class Checkpointer {
 public:
  /// For a run that starts from `step`. All that it is given must outlive it.
  Checkpointer(const Problem& problem, const Identity& identity, const Destination& destination,
               Timeline& timeline, Index step);
  Checkpointer(const Checkpointer&) = delete;
  Checkpointer& operator=(const Checkpointer&) = delete;
  ~Checkpointer();

  /// The first step after `step` at which a pass must end for [checkpoint].
  Index next_pass_end(Index step) const;
  bool due(Index step) const;
  /// Does nothing if the run has a checkpoint at `step` already.
  void write(LoadedGrid& grid, Index step);

  /// The newest checkpoint's step, or 0.
  Index step() const { return step_; }
  /// The last that this run wrote; known to the lead alone.
  const std::optional<WrittenCheckpoint>& written() const { return written_; }

 private:
  void check_room(Index step, const std::filesystem::path& path) const;
  void write_file(LoadedGrid& grid, Index step, const std::filesystem::path& path);
  void retire(Index step);

  const Problem& problem_;
  const Identity& identity_;
  const Destination& destination_;
  Timeline& timeline_;
  Index step_;
  double written_at_;
  std::optional<WrittenCheckpoint> written_;
  std::map<Index, checkpoint::Place> traces_;  ///< In those that this run wrote and still keeps.
  std::optional<checkpoint::Spare> spare_;
};

}  // namespace spillway
