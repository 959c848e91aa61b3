#pragma once

#include "solvers/propagation/wavelet.hpp"

namespace spillway::propagation {

/// A formula in t, which is 0 before t = 0.
Wavelet read_formula_wavelet(const DeckValue& table);

}  // namespace spillway::propagation
