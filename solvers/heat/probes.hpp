#pragma once

#include "solvers/equation.hpp"
#include "solvers/heat/settings.hpp"

namespace spillway::heat {

/// Reads the temperature where it is not linear between cell centres: beside a face that heats or
/// cools, across a contact, and beside void.
class Thermometers {
 public:
  /// Warns at `key` of positions in void. All else must outlive it.
  Thermometers(const DeckValue& key, const Positions& positions, Settings& settings,
               const Clock& clock);

  /// None where linear interpolation is right.
  std::optional<CellProbe> probe(Index receiver) const;

  /// Where a position lies along one axis.
  struct Reach {
    Index own;      ///< The cell that holds it.
    Index other;    ///< The nearest beside that or, at a face of the grid, the next one inwards.
    double way;     ///< From the own cell's centre, 0, to its face, 1.
    int face = -1;  ///< The grid's face, if that is the one.
  };

  /// The eight cells around a position. Bit a of a corner's number picks `other` along axis a.
  struct Site {
    Triple<Reach> reach;
    std::array<double, 8> conductivity{};
    Triple<int> axes{0, 1, 2};  ///< The order in which it goes towards the grid's faces.

    Triple<Index> cell(int corner) const;
  };

 private:
  Site site_of(Index receiver) const;
  double read(const Site& site, std::array<double, 8> values, Index step) const;
  const FaceValues& values_on(int face, Index step) const;
  double at_face(const Reach& reach, double conductivity, double own, double inner,
                 Index step) const;

  const Positions& positions_;
  const Settings& settings_;
  const Clock& clock_;
  std::vector<std::array<Label, 8>> labels_;  ///< By receiver and corner; empty with no image.
  /// Each face's values over one step, which all its probes share. They are read on one thread.
  mutable std::array<std::pair<std::optional<Index>, FaceValues>, face_count> latest_;
};

}  // namespace spillway::heat
