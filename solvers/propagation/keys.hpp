#pragma once

#include "io/deck/schema.hpp"

namespace spillway::propagation {

/// An alternative for each type.
const Schema& wavelet_keys();
/// The keys of a [[source]] that all waves have.
const Schema& source_keys();
/// The face of the kind "absorbing" has this.
Key thickness_key();

}  // namespace spillway::propagation
