#pragma once

#include "run/loaded_grid.hpp"
#include "run/problem.hpp"

namespace spillway {

/// Draws the model from the inputs, and returns the picture's path. It keeps the picture of a run's
/// other model. Throws InputError if it cannot.
std::filesystem::path write_planned_model(const Problem& problem, const OutputFolder& folder);

/// Draws model.png, unless the folder has a file of that name which is someone else's. Returns
/// a warning in that case. Every rank calls it.
std::optional<std::string> write_model_picture(LoadedGrid& grid, const Destination& destination);

/// Writes what a run leaves after its last step: the final fields, the statistics, and their
/// pictures. Every rank calls it.
void write_results(Problem& problem, LoadedGrid& grid, const Destination& destination,
                   Instant instant);

/// Estimates the bytes that `write_results` writes and, for a grid `in_files`, reads from disk.
Index result_bytes(const Problem& problem, bool in_files);

}  // namespace spillway
