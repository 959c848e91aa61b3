#include "io/volume/scan_header.hpp"

#include <cmath>

#include "core/text.hpp"
#include "io/volume/array_axes.hpp"
#include "io/volume/deflated_volume.hpp"
#include "io/volume/refusal.hpp"

namespace spillway::volume {
namespace {

bool runs_along(const ScanAxis& along, int axis) {
  const Triple<double>& way = along.direction;
  return way[axis] >= (1 - 1e-6) * std::hypot(way[0], way[1], way[2]);
}

void describe_scan(const ScanHeader& scan, const std::vector<ScanAxis>& axes, FileHeader& header) {
  constexpr double millimetre = 1e-3;
  const double unit = scan.unit.value_or(millimetre);
  // Libraries write a spacing of 1 and an origin of 0 where they were given none.
  const bool has_spacing = scan.unit || scan.first_sample != Triple<double>{} ||
                           std::ranges::any_of(axes, [](const ScanAxis& axis) {
                             return axis.spacing > 0 && axis.spacing != 1;
                           });
  bool aligned = true;
  for (int axis = 0; axis < std::ssize(axes); ++axis) {
    aligned = aligned && (axes[axis].samples == 1 || runs_along(axes[axis], axis));
    if (has_spacing) {
      header.geometry.spacing[axis] = axes[axis].spacing * unit;
    }
  }
  header.geometry.unit_is_assumed = !scan.unit;
  for (int axis = 0; axis < 3 && aligned && has_spacing && scan.first_sample != Triple<double>{};
       ++axis) {
    header.geometry.first_sample[axis] = scan.first_sample[axis] * unit;
  }
  if (!aligned) {
    header.warnings.emplace_back(
        "lay flipped or turned in the scanner; its own axes are taken as x, y and z, and its "
        "origin is not used, so give positions along those");
  }
}

std::unique_ptr<Volume> open_samples(const ScanHeader& scan, StoredArray array) {
  if (scan.compressed) {
    array.offset = scan.unpacked_offset;
    return open_deflated(Inflater(scan.data_file, scan.offset), array);
  }
  const InputFile file(scan.data_file);
  array.offset = scan.offset < 0 ? std::max<Index>(file.size() - array.bytes(), 0) : scan.offset;
  // An editor may add a line end, but more shows that the header is another file's.
  if (file.size() - array.offset > array.bytes() + 2) {
    refuse(file.path(),
           "has {} bytes, but the header's {} samples of {} bits end at byte {}; correct "
           "the header, or export it again",
           file.size(), format_shape(array.shape), array.type.bits, array.offset + array.bytes());
  }
  return open_strided(file, array);
}

}  // namespace

OpenedFile open_scan(const std::filesystem::path& path, const ScanHeader& scan) {
  Extents extents(scan.axes.size());
  std::ranges::transform(scan.axes, extents.rbegin(), &ScanAxis::samples);
  const ArrayAxes box = array_axes(path, extents);
  std::vector<ScanAxis> kept;
  for (const std::optional<std::size_t> position : box.position) {
    if (position) {
      kept.push_back(scan.axes[scan.axes.size() - 1 - *position]);
    }
  }
  OpenedFile opened{open_samples(scan, {scan.type, box.shape})};
  describe_scan(scan, kept, opened.header);
  if (scan.data_file != path) {
    opened.header.files = {path, scan.data_file};
  }
  return opened;
}

}  // namespace spillway::volume
