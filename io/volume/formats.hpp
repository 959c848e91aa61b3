#pragma once

#include "io/volume/open_volume.hpp"

/// The readers behind `open_volume`.
namespace spillway::volume {

OpenedFile open_hdf5(const VolumeFile& request);
OpenedFile open_lent(const VolumeFile& request);
OpenedFile open_meta_image(const VolumeFile& request);
OpenedFile open_nifti(const VolumeFile& request);
OpenedFile open_npy(const VolumeFile& request);
OpenedFile open_npz(const VolumeFile& request);
OpenedFile open_nrrd(const VolumeFile& request);
OpenedFile open_png(const VolumeFile& request);
OpenedFile open_raw(const VolumeFile& request);
OpenedFile open_segy(const VolumeFile& request);
OpenedFile open_slices(const VolumeFile& request);
OpenedFile open_tiff(const VolumeFile& request);
/// One file of a folder, without any others that it refers to.
OpenedFile open_tiff_slice(const std::filesystem::path& path);

bool has_tiff_extension(const std::filesystem::path& path);
bool has_png_extension(const std::filesystem::path& path);

}  // namespace spillway::volume
