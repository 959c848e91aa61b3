#pragma once

#include <optional>

#include "core/errors.hpp"
#include "io/output/field_file.hpp"
#include "kernels/tally.hpp"
#include "solvers/scheme/stored_grid.hpp"

namespace spillway {

/// A field has left all bounds. The run adds the equation's advice to the message.
class BlowUp : public RunError {
 public:
  /// With a `limit`, it has passed that. Otherwise it is no longer finite.
  BlowUp(const std::string& field, Instant instant, const std::string& place = "",
         std::optional<double> limit = std::nullopt);
};

/// "x = 0.5, y = 2", for the axes that a grid spans.
std::string place_text(const Grid& grid, const Triple<double>& position);

/// The middle of the first region of cells that the `bands` of a Tally mark as outliers.
Triple<double> outliers_middle(const StoredGrid& stored, std::span<const Totals> bands);

}  // namespace spillway
