#pragma once

#include "solvers/propagation/sources.hpp"

namespace spillway::wave {

/// A bowl or a disc. A section through it is the same on each side of its axis, and places on that
/// are named by the arc from the apex. In 2D it is that section, and in 1D a plane.
struct Radiator {
  struct Patch {
    Triple<double> position;
    double area;  ///< A length in 2D, and 1 in 1D.
  };

  Triple<double> apex;
  Triple<double> axis;  ///< A unit vector, the way that it faces.
  double curvature;     ///< 0 for a disc.
  double inner_arc;     ///< Of a hole.
  double outer_arc;
  double pressure;
  std::optional<Triple<double>> focus;

  double radius_at(double arc) const {
    return curvature > 0 ? std::sin(arc * curvature) / curvature : arc;
  }
  double height_at(double arc) const {
    return curvature > 0 ? 2 * std::pow(std::sin(arc * curvature / 2), 2) / curvature : 0;
  }
  double distance_to(const Triple<double>& position) const;
  /// Quadrature points, so close that the grid's nodes feel a smooth surface. They rise in z.
  std::vector<Patch> patches(const Grid& grid) const;
};

/// What [[source]] has for sound.
propagation::SourceRules source_rules(bool may_be_none);

/// By the number of the sources' point that each is.
using Radiators = std::map<Index, Radiator>;

/// It refuses one that leaves the grid.
Radiators read_radiators(const DeckValue& list, const propagation::Sources& sources,
                         const Grid& grid);

}  // namespace spillway::wave
