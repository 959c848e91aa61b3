#pragma once

#include "solvers/propagation/wavelet.hpp"

namespace spillway::propagation {

/// A wavelet of type "file".
Wavelet read_sampled_wavelet(const DeckValue& table, WaveletFiles& files);

}  // namespace spillway::propagation
