#pragma once

#include "core/selection.hpp"
#include "io/deck/deck.hpp"

namespace spillway {

struct OutputSettings {
  std::filesystem::path directory;
  std::optional<Index> every;
  std::optional<double> interval;  ///< This and `start` are in seconds.
  std::optional<double> start;
  std::optional<Index> history_every;
  bool final = true;
  Selection cells;  ///< What snapshots and final.h5 hold.

  bool has_snapshots() const { return every || interval || start; }
};

/// The cells that a table's `crop`, `slice` and `stride` leave.
Selection read_selection(const DeckValue& section, const Grid& grid);

/// A part of a survey has a folder of its own, within the one that the section names.
std::filesystem::path read_output_directory(const DeckValue& section);

OutputSettings read_output(const DeckValue& section, const Grid& grid);

}  // namespace spillway
