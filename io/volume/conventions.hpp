#pragma once

#include <functional>

#include "io/volume/array_axes.hpp"

/// What an array's attributes and dimensions say of it, by the conventions of NetCDF and xarray.
namespace spillway::volume {

/// One that is absent, or of another kind, reads as none.
struct Attributes {
  std::function<std::optional<std::string>(const std::string& name)> text;
  std::function<std::optional<std::vector<double>>(const std::string& name)> numbers;
};

struct Dimension {
  std::string name;
  std::string unit;
  std::optional<int> axis;
  bool is_height = false;  ///< This and the next are both false where it does not say.
  bool is_depth = false;
  std::vector<double> coordinates;  ///< Empty if it has none.
};

/// More than these are not read.
inline constexpr std::uint64_t most_coordinates = std::uint64_t{1} << 24;

/// By its name, or by the attributes of the CF conventions.
Dimension identify_dimension(const std::string& name, const Attributes& attributes);

/// Fills in the header's geometry, sorts the axes by their names, and reverses those whose
/// coordinates fall.
void describe_dimensions(const std::function<Dimension(std::size_t position)>& dimension_at,
                         bool z_is_depth, DatasetAxes& axes, FileHeader& header);

/// Fills in the header's scale, unit and gaps.
void describe_values(const Attributes& attributes, Index sample_bytes, FileHeader& header);

}  // namespace spillway::volume
