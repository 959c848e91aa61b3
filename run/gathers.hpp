#pragma once

#include "io/segy/gather.hpp"
#include "run/trace_sampler.hpp"

namespace spillway {

/// Writes a SEG-Y file for each dataset of the folder's receivers.h5.
void write_gathers(const OutputFolder& folder, const TraceSampler& sampler,
                   GatherGeometry geometry);

/// Draws some traces of the loudest of those datasets, by their `peaks`.
std::string draw_loudest(const OutputFolder& folder, const TraceSampler& sampler,
                         const std::vector<double>& peaks, Range traces, double interval,
                         const std::string& heading = "");

/// Gives the file what a gradient must know of the run that recorded it.
void describe_shot(const ReceiverFile& file, const Receivers& receivers);

}  // namespace spillway
