#pragma once

#include "run/problem.hpp"

namespace spillway {

/// What a run and the run that resumes it must have in common: the deck's physics, with the
/// contents of its input files in place of their names.
class Identity {
 public:
  /// The ranks read every input file between them. Throws InputError.
  explicit Identity(const Problem& problem);

  void save(checkpoint::Writer& file) const;
  /// Refuses to resume a checkpoint whose keys differ, and names them.
  void check_unchanged(const Deck& deck, const checkpoint::Reader& file,
                       const std::filesystem::path& path) const;

 private:
  /// A phrase for each key that differs from a checkpoint's.
  std::vector<std::string> changes_since(const checkpoint::Reader& file) const;
  bool may_change(const std::string& key) const;

  std::vector<std::string> adjustable_;
  std::map<std::string, std::string> values_;
};

/// Gives a deck the settings of the folder's newest checkpoint that can be read, if there is one.
void continue_newest_checkpoint(Deck& deck, const OutputFolder& folder, Ranks& ranks);

}  // namespace spillway
