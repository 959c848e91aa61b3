#pragma once

#include "io/output/receiver_file.hpp"
#include "solvers/sections/receivers_section.hpp"

namespace spillway {

/// Applies a correction to all of a file's traces, if any needs it, and says so in the file.
/// `beyond` holds the samples after the file's last, as [sample][receiver].
void correct_traces(ReceiverFile& file, const Correction& correction,
                    std::span<const double> beyond);

/// The host memory that this takes.
Index correction_bytes(const Correction& correction, Index receivers, Index samples);

}  // namespace spillway
