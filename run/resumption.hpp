#pragma once

#include "run/identity.hpp"

namespace spillway {

/// Hears what the user should know at once.
using Listener = std::function<void(const std::string& message)>;

/// Finds the newest good checkpoint in a folder that has some, and changes nothing there. It throws
/// InputError if all are damaged, or if the deck cannot continue the one that it finds.
class Resumption {
 public:
  /// Checks all but the checkpoint's grid. `warn` hears of each damaged file.
  Resumption(Problem& problem, const Identity& identity, const OutputFolder& folder, Listener warn);

  const checkpoint::Reader& file() const { return file_.value(); }
  /// Sets the state, from an older checkpoint if the grid in this one proves damaged.
  void load(LoadedGrid& grid);
  /// The files in the folder that the resumed run builds on.
  NameTest continued_files() const;

 private:
  void open_newest();
  void check_continues() const;
  void check_snapshots_continue() const;
  void check_phases_continue() const;
  /// Does `work`, and passes over the checkpoint unless that finds it sound on every rank.
  bool proves_sound(const std::function<void()>& work);
  void read_state(LoadedGrid& grid) const;
  std::filesystem::path path() const { return folder_ / output_names::checkpoint(steps_.back()); }

  Problem& problem_;
  const Identity& identity_;
  const OutputFolder& folder_;
  Listener warn_;
  std::vector<Index> steps_;  ///< Of the checkpoints not yet found damaged.
  std::optional<checkpoint::Reader> file_;
};

}  // namespace spillway
