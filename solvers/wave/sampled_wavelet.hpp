#pragma once

#include "solvers/wave/wavelet.hpp"

namespace spillway::wave {

/// A wavelet of type "file".
Wavelet read_sampled_wavelet(const DeckValue& table, WaveletFiles& files);

}  // namespace spillway::wave
