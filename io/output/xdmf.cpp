#include "io/output/xdmf.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace spillway {
namespace {

/// XDMF lists the slowest axis first.
template <class T>
std::string zyx(const Triple<T>& values) {
  return fmt::format("{} {} {}", values[2], values[1], values[0]);
}

constexpr std::string_view opening = R"(<?xml version="1.0" encoding="utf-8"?>
<Xdmf Version="2.0">
  <Domain>
)";

constexpr std::string_view closing = "  </Domain>\n</Xdmf>\n";

constexpr std::string_view series_form =
    R"(    <Grid Name="{}" GridType="Collection" CollectionType="Temporal">
{}    </Grid>
)";

constexpr std::string_view entry_form = R"(      <Grid Name="{0}" GridType="Uniform">
        <Time Value="{1}"/>
{2}{3}      </Grid>
)";

constexpr std::string_view mesh_form = R"(        <Topology TopologyType="{}" Dimensions="{}"/>
        <Geometry GeometryType="{}">
{}        </Geometry>
)";

constexpr std::string_view numbers_form =
    R"(          <DataItem Dimensions="{}" NumberType="Float" Precision="8" Format="XML">{}</DataItem>
)";

constexpr std::string_view first_mesh_again =
    R"xml(        <xi:include xmlns:xi="http://www.w3.org/2001/XInclude" xpointer="xpointer(/Xdmf/Domain/Grid/Grid[1]/*[self::Topology or self::Geometry])"/>
)xml";

constexpr std::string_view field_form =
    R"(        <Attribute Name="{0}" AttributeType="Scalar" Center="{1}">
          <DataItem Dimensions="{2}" NumberType="Float" Precision="{3}" Format="HDF">{4}:/{0}</DataItem>
        </Attribute>
)";

/// A longer mesh is written once, and the later entries include it.
constexpr Index longest_repeated_mesh = 8192;

Triple<Index> nodes_of(const Grid& grid) {
  const Index added = grid.centring == Centring::cell ? 1 : 0;
  return {grid.shape[0] + added, grid.shape[1] + added, grid.shape[2] + added};
}

/// ParaView reads an origin and spacing as z, y, x and VisIt as x, y, z, but they agree on lists of
/// coordinates. Only a list that would pass libxml2's limit of 10 MB is done without.
std::string mesh_of(const Grid& grid) {
  constexpr Index longest_list = 400'000;
  const Triple<Index> nodes = nodes_of(grid);
  if (std::ranges::max(nodes) > longest_list) {
    return fmt::format(mesh_form, "3DCoRectMesh", zyx(nodes), "ORIGIN_DXDYDZ",
                       fmt::format(numbers_form, 3, zyx(grid.origin)) +
                           fmt::format(numbers_form, 3, zyx(grid.spacing)));
  }
  std::string lists;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> places(nodes[axis]);
    for (Index node = 0; node < nodes[axis]; ++node) {
      places[node] = grid.origin[axis] + static_cast<double>(node) * grid.spacing[axis];
    }
    lists += fmt::format(numbers_form, nodes[axis], fmt::format("{:.15g}", fmt::join(places, " ")));
  }
  return fmt::format(mesh_form, "3DRectMesh", zyx(nodes), "VXVYVZ", lists);
}

std::string series_of(const std::vector<std::string>& fields, const Grid& grid,
                      const std::vector<SeriesEntry>& entries) {
  const std::string mesh = mesh_of(grid);
  std::string grids;
  for (const SeriesEntry& entry : entries) {
    std::string attributes;
    for (const std::string& field : fields) {
      attributes +=
          fmt::format(field_form, field, grid.centring == Centring::cell ? "Cell" : "Node",
                      zyx(grid.shape), value_bytes(grid.precision), entry.file);
    }
    const bool in_full = grids.empty() || std::ssize(mesh) <= longest_repeated_mesh;
    grids += fmt::format(entry_form, fields.front(), entry.time,
                         in_full ? std::string_view(mesh) : first_mesh_again, attributes);
  }
  return fmt::format(series_form, fields.front(), grids);
}

}  // namespace

bool opens_xdmf_series(std::string_view text) {
  const std::size_t name_at = series_form.find("{}");
  const std::string_view after_name =
      series_form.substr(name_at + 2, series_form.rfind("{}") - name_at - 2);
  return text.starts_with(std::string(opening).append(series_form.substr(0, name_at))) &&
         text.find(std::string(after_name) + "      <Grid Name=") != std::string_view::npos;
}

std::string xdmf_series(const std::vector<FieldGroup>& groups,
                        const std::vector<SeriesEntry>& entries) {
  std::string text(opening);
  for (const FieldGroup& group : groups) {
    text += series_of(group.names, group.grid, entries);
  }
  return text.append(closing);
}

double xdmf_bytes(const FieldGroup& fields, Index entries) {
  const Index rest_of_entry = 300 + 300 * std::ssize(fields.names);
  const Index mesh = std::ssize(mesh_of(fields.grid));
  return static_cast<double>(mesh) +
         static_cast<double>(entries) *
             static_cast<double>(rest_of_entry + (mesh <= longest_repeated_mesh ? mesh : 0));
}

}  // namespace spillway
