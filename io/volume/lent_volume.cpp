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
    found.coordinates = values_of(name, lent.coordinates);
  }
  return found;
}

/// The coordinates of an output say what its file does, and stay true when a part is taken.
void describe_as_output(const Attributes& said, const Dimension& dimension,
                        StatedGeometry& geometry) {
  const auto spacing = said.numbers("spacing");
  if (!said.text("spillway_version") || !dimension.axis || !spacing || spacing->size() != 1) {
    return;
  }
  geometry.is_own_output = true;
  if (dimension.coordinates.size() == 1) {
    geometry.spacing[*dimension.axis] = spacing->front();
    geometry.first_sample[*dimension.axis] = dimension.coordinates.front();
  }
  if (const auto corner = said.numbers("scan_corner"), size = said.numbers("scan_size");
      corner && size && corner->size() == 3 && size->size() == 3) {
    geometry.scan.emplace();
    std::ranges::copy(*corner, geometry.scan->corner.begin());
    std::ranges::copy(*size, geometry.scan->size.begin());
  }
}

}  // namespace

OpenedFile open_lent(const VolumeFile& request) {
  const LentArray& array = *request.lent;
  ReadSlab read = slab_reader(request.file, request.lent);
  DatasetAxes axes{array_axes(request.file, array.extents)};
  FileHeader header;
  describe_values(array.attributes, array.type.back() - '0', header);
  if (!request.in_stored_order && !array.dimensions.empty()) {
    const auto dimension_at = [&](std::size_t position) {
      const LentArray::Dimension& lent = array.dimensions.at(position);
      Dimension dimension = lent_dimension(request.file, lent);
      describe_as_output(lent.attributes, dimension, header.geometry);
      header.keeps_y = header.keeps_y || dimension.axis == 1;
      return dimension;
    };
    describe_dimensions(dimension_at, request.z_is_depth, axes, header);
  }
  return {slab_volume(std::move(read), array.extents.size(), axes,
                      header.rearranges || array.is_scattered),
          header};
}

}  // namespace spillway::volume

std::vector<double> spillway::values_of(const std::string& name,
                                        const std::shared_ptr<const LentArray>& row) {
  std::vector<double> values(row->extents.front());
  volume::slab_reader(name, row)({{0}, row->extents}, values);
  return values;
}
