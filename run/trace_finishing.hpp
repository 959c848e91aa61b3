#pragma once

#include "solvers/sections/receivers_section.hpp"

namespace spillway {

/// One shot's traces, wherever they are kept. Some of them are given and taken as [trace][sample].
struct TraceTable {
  Index traces;
  Index samples;
  std::function<std::vector<double>(Range)> read;
  std::function<void(Range, std::span<const double>)> replace;
};

/// Applies a correction to all the traces if any needs it, and returns whether it did. `beyond`
/// holds the samples after their last, as [sample][trace].
bool correct_traces(const TraceTable& table, const Correction& correction,
                    std::span<const double> beyond);

/// The same for traces that are fitted to `observed` ones, [trace][sample]. Those decide, or else
/// the misfit would jump where a change of the model tips the decision.
bool correct_like_observed(const TraceTable& table, const Correction& correction,
                           std::span<const double> beyond, const std::vector<double>& observed);

/// The host memory that this takes.
Index correction_bytes(const Correction& correction, Index receivers, Index samples);

}  // namespace spillway
