#pragma once

#include "solvers/maxwell/settings.hpp"

// Where the permittivity is negative, films and gaps guide waves whose energy runs against their
// phase. A perfectly matched layer amplifies those. So in a layer that such a structure runs into,
// the currents of Drude and Lorentz poles are damped too. That spoils the match, so the layer is
// made thicker.
namespace spillway::maxwell {

using FaceFlags = std::array<bool, face_count>;

/// Finds the faces that need it, and thickens their layers. If any material's permittivity can be
/// negative, that reads the whole model.
FaceFlags fit_layers_to_backward_waves(const DeckValue& boundary, Settings& settings);

/// The part of its current that a pole keeps in a step, for so many stored cells along one of the
/// user's axes, if it is damped in the layers of those `faces`.
std::vector<double> retention_along(int axis, Index cells, const FaceFlags& faces,
                                    const Scene& scene, double dt);

}  // namespace spillway::maxwell
