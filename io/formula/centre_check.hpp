#pragma once

#include "io/formula/cell_means.hpp"

// Whether a formula's values at the cell centres can stand for its means over the cells. These look
// at the cells that its bounds leave in doubt, so their time does not grow with the grid.
namespace spillway::formula {

/// Fractions of the integral of the formula's magnitude.
struct CentreTolerance {
  double sum;  ///< What the centres' sum may be out by.
  /// The same for their magnitudes, in which a source and a sink cannot cancel.
  double magnitudes;
  double cells;  ///< What the magnitudes of the cells' errors may add up to.
};

/// Throws InputError if they cannot, and neither can the means be found.
bool centres_suffice(const CellMeans& means, CentreTolerance tolerance);

/// Layers and the like that are too thin for the centres to show as they are.
struct ThinFeatures {
  /// Among the cells whose mean is not their centre's value, the part that hold a feature which
  /// no centre nearby touches, and the part beside one that is at most two centres thick.
  double missed = 0;
  double narrow = 0;
  Triple<double> place{};  ///< Of one that is missed.
};

ThinFeatures find_thin_features(const CellMeans& means);

}  // namespace spillway::formula
