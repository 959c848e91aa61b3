#pragma once

#include "io/volume/open_volume.hpp"
#include "io/volume/tiff_page.hpp"

namespace spillway::volume {

/// Whether each image has a page, or all follow the samples of the first.
enum class Storage { pages, one_directory, either };

/// A page of a file, counted from 0.
struct PageAddress {
  std::filesystem::path file;
  Index page = 0;
};

/// What ImageJ, tifffile or OME says, in a page's description, of the stack that starts there.
struct DeclaredStack {
  Index images = 1;
  Storage storage = Storage::pages;
  bool allows_more_pages = true;    ///< Further stacks may have been appended.
  std::vector<PageAddress> slices;  ///< Empty unless the description places them.
  FileHeader header;
};

/// Refuses a stack that has more than one of channels, slices and times. OME describes a whole file
/// in its `first` page.
DeclaredStack declared_stack(const TiffFile& tiff, const TiffPage& page, bool first);

/// The number of images, if they run along just one of those. `real_channels` says that the file
/// shows them to be channels, and not slices that a library called so by default.
Index images_along_one_axis(const TiffFile& tiff, Index channels, Index slices, Index frames,
                            bool real_channels, FileHeader& header);

/// Takes a voxel's sizes in some one unit, of which any may be 0 for none.
void note_oblong(const Triple<double>& sizes, StatedGeometry& geometry);

[[noreturn]] void refuse_description(const TiffFile& tiff);

}  // namespace spillway::volume
