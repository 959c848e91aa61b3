#include "core/parallel.hpp"
#include "io/volume/formats.hpp"
#include "io/volume/lent_array.hpp"
#include "io/volume/npy_header.hpp"
#include "io/volume/refusal.hpp"

namespace spillway::volume {
namespace {

ReadSlab slab_reader(const std::filesystem::path& name, std::shared_ptr<const LentArray> array) {
  const std::optional<SampleType> type = numpy_sample_type(array->type);
  if (!type) {
    refuse(name, "holds values of the type '{}'; give integers or floats of up to 64 bits",
           array->type);
  }
  return [array = std::move(array), type = *type, bytes = std::vector<std::byte>()](
             const Slab& slab, std::span<double> values) mutable {
    constexpr Index piece = Index{1} << 16;
    const Index count = std::ssize(values);
    bytes.resize(count * type.bytes());
    array->read(slab, bytes);
    parallel_for(ceil_div(count, piece), count, [&](Index i) {
      decode_samples(type, bytes.data(), i * piece, 1,
                     values.subspan(i * piece, std::min(piece, count - i * piece)));
    });
  };
}

Dimension lent_dimension(const std::filesystem::path& name, const LentArray::Dimension& lent) {
  Dimension found = identify_dimension(lent.name, lent.attributes);
  if (lent.coordinates && lent.coordinates->extents.front() <= most_coordinates) {
    found.coordinates.resize(lent.coordinates->extents.front());
    slab_reader(name, lent.coordinates)({{0}, lent.coordinates->extents}, found.coordinates);
  }
  return found;
}

/// The coordinates of an output say what its file does, and stay true when a part is taken.
void describe_as_output(const LentArray& array, StatedGeometry& geometry) {
  ScanBox scan{};
  bool has_scan = false;
  for (const LentArray::Dimension& dimension : array.dimensions) {
    const Attributes& said = dimension.attributes;
    const std::optional<int> axis = identify_dimension(dimension.name, said).axis;
    if (!axis || !said.text("spillway_version")) {
      continue;
    }
    geometry.is_own_output = true;
    if (const auto corner = said.numbers("scan_corner"), size = said.numbers("scan_size");
        corner && size && corner->size() == 3 && size->size() == 3) {
      std::ranges::copy(*corner, scan.corner.begin());
      std::ranges::copy(*size, scan.size.begin());
      has_scan = true;
    }
  }
  geometry.scan = has_scan ? std::optional(scan) : std::nullopt;
}

}  // namespace

OpenedFile open_lent(const VolumeFile& request) {
  const LentArray& array = *request.lent;
  ReadSlab read = slab_reader(request.file, request.lent);
  DatasetAxes axes{array_axes(request.file, array.extents)};
  FileHeader header;
  describe_values(array.attributes, array.type.back() - '0', header);
  describe_as_output(array, header.geometry);
  if (!request.in_stored_order && !array.dimensions.empty()) {
    describe_dimensions(
        [&](std::size_t position) {
          return lent_dimension(request.file, array.dimensions.at(position));
        },
        request.z_is_depth, axes, header);
  }
  return {slab_volume(std::move(read), array.extents.size(), axes,
                      header.rearranges || array.is_scattered),
          header};
}

}  // namespace spillway::volume
