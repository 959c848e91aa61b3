#include "io/output/xdmf.hpp"

#include <fmt/format.h>

namespace spillway {
namespace {

/// XDMF lists the slowest axis first, in origin and spacing too.
template <class T>
std::string zyx(const Triple<T>& values, T added = {}) {
  return fmt::format("{} {} {}", values[2] + added, values[1] + added, values[0] + added);
}

constexpr std::string_view series_form = R"(<?xml version="1.0" encoding="utf-8"?>
<Xdmf Version="2.0">
  <Domain>
    <Grid Name="{}" GridType="Collection" CollectionType="Temporal">
{}    </Grid>
  </Domain>
</Xdmf>
)";

constexpr std::string_view entry_form = R"(      <Grid Name="{0}" GridType="Uniform">
        <Time Value="{1}"/>
        <Topology TopologyType="3DCoRectMesh" Dimensions="{2}"/>
        <Geometry GeometryType="ORIGIN_DXDYDZ">
          <DataItem Dimensions="3" NumberType="Float" Precision="8" Format="XML">{3}</DataItem>
          <DataItem Dimensions="3" NumberType="Float" Precision="8" Format="XML">{4}</DataItem>
        </Geometry>
{5}      </Grid>
)";

constexpr std::string_view field_form =
    R"(        <Attribute Name="{0}" AttributeType="Scalar" Center="{1}">
          <DataItem Dimensions="{2}" NumberType="Float" Precision="{3}" Format="HDF">{4}:/{0}</DataItem>
        </Attribute>
)";

}  // namespace

std::string xdmf_series(const std::vector<std::string>& fields, const Grid& grid,
                        const std::vector<SeriesEntry>& entries) {
  const bool cells = grid.centring == Centring::cell;
  std::string grids;
  for (const SeriesEntry& entry : entries) {
    std::string attributes;
    for (const std::string& field : fields) {
      attributes += fmt::format(field_form, field, cells ? "Cell" : "Node", zyx(grid.shape),
                                value_bytes(grid.precision), entry.file);
    }
    grids +=
        fmt::format(entry_form, fields.front(), entry.time, zyx(grid.shape, Index{cells ? 1 : 0}),
                    zyx(grid.origin), zyx(grid.spacing), attributes);
  }
  return fmt::format(series_form, fields.front(), grids);
}

}  // namespace spillway
