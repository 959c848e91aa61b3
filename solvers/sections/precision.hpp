#pragma once

#include "core/grid.hpp"
#include "io/deck/deck.hpp"
#include "solvers/overview.hpp"

namespace spillway {

/// The part of a field's change that rounding may cost before float64 is taken.
inline constexpr double rounding_tolerance = 1e-3;

/// The most that float32 rounds a value by, as a fraction of it.
inline constexpr double float32_rounding = 0x1p-24;

/// Settles grid.precision, at `key`, for a run in which float32's rounding could add up to
/// `float32_error` of the change. The deck's `stated` choice stands, with a warning if that is
/// above `tolerance`. A run that began in float32 and is extended too far for it goes on in
/// float64.
Precision settle_precision(const DeckValue& key, Precision stated, double float32_error,
                           double tolerance = rounding_tolerance);

/// float64's is too small to show.
void add_rounding_error(Overview& overview, Precision precision, double float32_error);

}  // namespace spillway
