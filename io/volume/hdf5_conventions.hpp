#pragma once

#include "io/hdf5.hpp"
#include "io/volume/array_axes.hpp"

/// What NetCDF-4, MATLAB, Fiji and Spillway itself say of a dataset, in its attributes.
namespace spillway::volume {

/// Whether it only serves other datasets, as coordinates do, or is no array to MATLAB.
bool is_auxiliary(const std::string& name, const hdf5::Dataset& dataset);

/// Fills in the header. Unless the request is for the stored order, it sorts the axes by their
/// names, and reverses those whose coordinates fall.
void describe_dataset(const hdf5::File& file, const hdf5::Dataset& dataset,
                      const VolumeFile& request, DatasetAxes& axes, FileHeader& header);

}  // namespace spillway::volume
