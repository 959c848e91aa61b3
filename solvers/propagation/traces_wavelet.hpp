#pragma once

#include "solvers/propagation/wavelet.hpp"

namespace spillway::propagation {

/// A wavelet of type "traces", which has Channels.
Wavelet read_traces_wavelet(const DeckValue& table);

}  // namespace spillway::propagation
