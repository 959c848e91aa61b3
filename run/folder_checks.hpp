#pragma once

#include "run/problem.hpp"

/// Keeps a run from destroying what it should not. These change nothing, and are for the lead.
namespace spillway {

/// What the command line allows a run to do with an earlier one in its folder.
struct Succession {
  bool resume = false;
  bool overwrite = false;
};

/// Throws InputError if the output folder, scratch or trace cannot be written. It holds the folder
/// against other runs. Every rank calls it.
void check_destinations(const Deck& deck, const RunSettings& run, const Ranks& ranks,
                        OutputFolder& folder);

/// A message for each thing in the folder that a run which `writes` those names would destroy: an
/// input, a file that is not Spillway's, or an unfinished run's checkpoints.
std::vector<std::string> obstacles(const Deck& deck, const OutputFolder& folder,
                                   const NameTest& writes, Succession succession);
/// The same for all that a problem writes.
std::vector<std::string> obstacles(const Problem& problem, const OutputFolder& folder,
                                   Succession succession);

inline void refuse_first(const std::vector<std::string>& reasons) {
  if (!reasons.empty()) {
    throw InputError(reasons.front());
  }
}

/// Whether the disk can hold the run's output beside the earlier results. `continued` is as for
/// `OutputFolder::claim`.
bool has_room_to_preserve(const Problem& problem, const OutputFolder& folder,
                          const NameTest& continued);

/// The refusal for a run that would have to delete those results to start.
std::optional<std::string> crowding(const Problem& problem, const OutputFolder& folder,
                                    const NameTest& continued);

}  // namespace spillway
