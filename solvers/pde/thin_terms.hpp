#pragma once

#include "io/formula/cell_means.hpp"
#include "solvers/pde/system.hpp"
#include "solvers/sections/clock.hpp"

namespace spillway::pde {

/// The static factors of sources and reactions that the cells' centres would miss, with the means
/// that stand for them. It warns of a thin term that changes in time, which has to be sampled.
std::map<TermId, formula::CellMeans> thin_terms_of(System& system, const Clock& clock);

}  // namespace spillway::pde
