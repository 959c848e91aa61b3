#pragma once

#include "solvers/elastic/settings.hpp"

namespace spillway::elastic {

/// The marks of the stored cells. Shear is cut off where the medium is not solid, and all stress
/// between the parted phase and the others.
std::unique_ptr<Volume> marks_of(const Settings& settings, const StoredGrid& stored);

}  // namespace spillway::elastic
