#pragma once

#include "solvers/equation.hpp"
#include "solvers/heat/settings.hpp"

namespace spillway::heat {

/// Reads the temperature where it is not linear between cell centres: beside a face that heats or
/// cools, across a contact, and beside void.
class Thermometers {
 public:
  /// Gives a surface's signals as they were last applied before a step.
  using ValuesBefore = std::function<FaceValues(int surface, Index step)>;

  /// Warns at `key` of positions in void. All else must outlive it.
  Thermometers(const DeckValue& key, const Positions& positions, Settings& settings,
               const Clock& clock, ValuesBefore values_before);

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
    Triple<double> position{};
    std::array<Label, 8> labels{};
    std::array<double, 8> conductivity{};
    Triple<int> axes{0, 1, 2};  ///< The order in which it goes towards the grid's faces.

    Triple<Index> cell(int corner) const;
  };

 private:
  Site site_of(Index receiver) const;
  double read(const Site& site, std::array<double, 8> values, Index step) const;
  /// The weights of the corners, as heat flows between them and the first.
  std::array<double, 8> weights_at(const Site& site, const std::array<double, 8>& values) const;
  double conductivity_of(int label, int axis, double temperature) const;
  FaceValues values_on(int surface, const Site& site, Index step) const;
  double at_surface(int surface, int axis, const Site& site, int corner, double own, double inner,
                    Index step) const;

  const Positions& positions_;
  const Settings& settings_;
  const Clock& clock_;
  ValuesBefore values_before_;
  std::vector<std::array<Label, 8>> labels_;  ///< By receiver and corner; empty with no image.
  /// Each face's values over one step, which all its probes share. They are read on one thread.
  mutable std::array<std::pair<std::optional<Index>, FaceValues>, surface_count> latest_;
};

}  // namespace spillway::heat
