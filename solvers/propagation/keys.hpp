#pragma once

#include "io/deck/schema.hpp"

namespace spillway::propagation {

/// An alternative for each type.
const Schema& wavelet_keys();
/// The keys of a [[source]] that all waves have.
const Schema& source_keys();
const Schema& receiver_keys();
Schema absorbing_face();
const Schema& traces_file_keys();
const Key& survey_section();
const Key& gradient_section();
/// Those of a deck of waves: the equation's `own`, those of its materials, and the rest.
Keys sections_of_waves(const Key& own, const Keys& material, const Key& source,
                       const Schema& boundary, const Keys& more);

}  // namespace spillway::propagation
