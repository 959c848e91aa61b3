#pragma once

#include <functional>

#include "core/grid.hpp"

namespace spillway {

/// What an equation calls before it reads all of a large field, which may take an hour. It refuses
/// what can be refused already, of a run on `grid` that needs at least so many bytes a cell.
using EarlyCheck = std::function<void(const Grid& grid, Index least_cell_bytes)>;

}  // namespace spillway
