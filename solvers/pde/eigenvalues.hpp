#pragma once

#include <complex>
#include <vector>

namespace spillway::pde {

using Complex = std::complex<double>;
/// Square, by rows.
using Matrix = std::vector<std::vector<Complex>>;

/// By the shifted QR method. The entries must be finite.
std::vector<Complex> eigenvalues_of(Matrix matrix);

/// The one of greatest modulus.
Complex fastest_of(const std::vector<Complex>& rates);

/// The greatest real part, or 0 if that is no more than rounding could make.
double growth_among(const std::vector<Complex>& eigenvalues);

}  // namespace spillway::pde
