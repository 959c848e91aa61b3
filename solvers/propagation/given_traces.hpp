#pragma once

#include "io/recorded_traces.hpp"
#include "solvers/propagation/geometry.hpp"

namespace spillway::propagation {

/// The observed traces of a [gradient], or its adjoint source.
class GivenTraces {
 public:
  /// It refuses a file whose traces are not the geometry's, or are not finite.
  GivenTraces(const DeckValue& gradient, const Geometry& geometry, const Grid& grid);

  bool are_observed() const { return are_observed_; }
  double interval() const;
  const std::optional<double>& layer_speed() const { return file_.layer_speed; }

  /// Refuses unless they last as long as so many samples do. `read` then gives those.
  void fit_to(Index samples, double run_interval, double highest_frequency);
  /// [receiver][sample]
  std::vector<double> read(Index shot) const;

 private:
  void match_counts(const Geometry& geometry);
  void check_positions(const Geometry& geometry, const Grid& grid) const;
  void check_samples() const;
  bool is_resampled() const;

  bool are_observed_;
  DeckValue key_;
  TraceFile file_;
  std::vector<std::vector<Index>> traces_;  ///< Of each shot, in the file.
  Index samples_ = 0;
  double run_interval_ = 0;
};

}  // namespace spillway::propagation
