#pragma once

#include "engine/engine.hpp"
#include "solvers/equation.hpp"

namespace spillway {

/// One of an adjoint's sums in some of the grid's own planes, as [plane][row][column]. In a batch,
/// each shot has a row. The layers continue the model's edge, so if it `folds`, each of their cells
/// is added to the node that it takes its medium from.
std::vector<double> read_folded(Engine& engine, ArrayId array, const StoredGrid& stored,
                                Range planes, bool folds);

}  // namespace spillway
