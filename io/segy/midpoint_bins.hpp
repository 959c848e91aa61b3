#pragma once

#include "io/segy/gather.hpp"

namespace spillway::segy {

/// The squares in which a survey's midpoints fall. Their side is half the usual distance between
/// neighbouring receivers or, where each shot has one, the usual distance between midpoints.
class MidpointBins {
 public:
  /// The geometry must outlive it. Throws InputError if there are more than SEG-Y can number.
  explicit MidpointBins(const GatherGeometry& geometry);

  double side() const { return side_; }
  /// The midpoint's place along x and y, from 0.
  std::array<Index, 2> place_of(Index trace) const;
  /// From 1, along x first.
  Index number_of(Index trace) const;

 private:
  std::array<double, 2> midpoint(Index trace) const;

  const GatherGeometry& geometry_;
  double side_ = 1;
  std::array<double, 2> first_;
  Index along_x_ = 1;
};

}  // namespace spillway::segy
