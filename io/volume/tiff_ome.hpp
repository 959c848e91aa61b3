#pragma once

#include "io/volume/tiff_description.hpp"

namespace spillway::volume {

/// From the OME-XML in the description of a file's first page.
DeclaredStack ome_stack(const TiffFile& tiff, const TiffPage& page, std::string_view xml);

}  // namespace spillway::volume
