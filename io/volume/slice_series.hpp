#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace spillway::volume {

/// The slices in a folder, or those that a pattern such as "slices/a_*.tif" picks, in natural
/// order.
std::vector<std::filesystem::path> slice_files(const std::filesystem::path& place);

/// Refuses `files` whose names show that they are not one whole series. Returns a warning if the
/// names leave that in doubt, or else nothing.
std::string check_series(const std::filesystem::path& place,
                         const std::vector<std::filesystem::path>& files);

}  // namespace spillway::volume
