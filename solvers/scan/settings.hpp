#pragma once

#include "solvers/sections/boundary.hpp"
#include "solvers/sections/image.hpp"

// What the equations share that find a property of a scanned sample.
namespace spillway::scan {

/// How one such equation's deck differs from another's.
struct DeckForm {
  Keys sections;  ///< Among the kinds of side, the usual one comes first, and "periodic" second.
  double usual_tolerance;  ///< In float64.
  std::string_view needs_spacing_for;
  std::optional<ThinRule> thin_rule;

  std::string_view name() const { return sections.front().name; }
  const Schema& boundary() const { return sections.back().schema; }
};

/// On the user's axes.
struct Settings {
  DeckValue section;
  Grid grid;
  Triple<Index> parts;  ///< The cells along each side of a voxel.
  bool has_size;        ///< Whether the deck or the image gives the spacing.
  std::vector<DeckValue> materials;
  std::vector<bool> is_outside;  ///< By label.
  std::vector<bool> is_solid;
  Image image;
  std::vector<int> axes;  ///< To solve along, in turn.
  bool all_axes;
  bool periodic_drive;
  /// The faces' kinds. Those across an axis count unless the drive is applied to them.
  std::vector<FaceEntry> sides;
  Triple<bool> periodic;  ///< In any of the solves.
  double tolerance;
  Index max_iterations;  ///< For each axis.

  bool solves(int axis) const { return std::ranges::count(axes, axis) > 0; }
  bool has_tensor() const { return all_axes && periodic_drive; }

  Triple<bool> periodic_along(int axis) const {
    Triple<bool> own = periodic;
    own[axis] = periodic_drive;
    return own;
  }
};

Settings read_settings(const EquationInput& input, const DeckForm& form);

}  // namespace spillway::scan
