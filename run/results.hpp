#pragma once

#include "run/loaded_grid.hpp"
#include "run/problem.hpp"
#include "run/resumption.hpp"

namespace spillway {

/// Draws the model from the inputs, and returns the picture's path. It keeps the picture of a run's
/// other model. Throws InputError if it cannot.
std::filesystem::path write_planned_model(const Problem& problem, const OutputFolder& folder);

/// Writes model.png and the model's sections. It warns of a file of either name which is someone
/// else's, and leaves that alone. Every rank calls it.
void write_model(const Problem& problem, LoadedGrid& grid, const Destination& destination,
                 const Listener& warn);

/// The lead of a survey draws the picture alone, from the inputs.
void write_model(const Problem& problem, const OutputFolder& folder, const Listener& warn);

/// Writes what a run leaves after its last step: the final fields, the statistics, and their
/// pictures. Every rank calls it.
void write_results(Problem& problem, LoadedGrid& grid, const Destination& destination,
                   Instant instant);

/// Estimates the bytes that `write_results` writes and, for a grid `in_files`, reads from disk.
Index result_bytes(const Problem& problem, bool in_files);

}  // namespace spillway
