#pragma once

#include "io/recorded_traces.hpp"
#include "solvers/propagation/scene.hpp"
#include "solvers/sections/receivers_section.hpp"

namespace spillway::propagation {

/// Where the sources and receivers of each shot lie. A deck with no [survey] has one shot.
class Geometry {
 public:
  Geometry(const DeckValue& deck, const Grid& grid, SourceRules rules, const Schema& receiver_keys);

  bool is_survey() const { return !shots_.empty(); }
  Index count() const { return std::max<Index>(std::ssize(shots_), 1); }
  Triple<double> position_of(Index shot) const {
    return is_survey() ? shots_[shot] : first_sources_.centre();
  }
  /// What begins a message about a shot.
  std::string prefix_of(Index shot) const;
  /// Where a point of the survey's file lies in the grid.
  Triple<double> from_map(const Triple<double>& position) const;

  Sources sources_of(Index shot) const;
  Positions receivers_of(Index shot) const;
  /// Gives a scene both.
  void place(Index shot, Scene& scene) const;

 private:
  void read_file(const DeckValue& survey);
  void check_line(const DeckValue& key, const TraceFile& file) const;
  Triple<double> flattened(Triple<double> position) const;
  void read_spread(const DeckValue& survey, const Schema& receiver_keys);

  DeckValue deck_;
  Grid grid_;
  SourceRules rules_;
  Positions shots_;
  std::vector<Positions> spreads_;  ///< One for all the shots, or one for each.
  std::vector<std::string> receiver_names_;
  bool receivers_move_ = false;
  Triple<double> map_offset_{};
  double map_angle_ = 0;  ///< Radians.
  Sources first_sources_;
};

}  // namespace spillway::propagation
