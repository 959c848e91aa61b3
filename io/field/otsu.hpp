#pragma once

#include <optional>

#include "io/volume/volume.hpp"

namespace spillway {

/// The threshold that parts a volume's values into the two classes with the greatest variance
/// between them (Otsu's method). It lies midway between the classes. A large volume is sampled, as
/// for a census. There is none if all values are the same. They must be finite.
std::optional<double> otsu_threshold(Volume& volume);

}  // namespace spillway
