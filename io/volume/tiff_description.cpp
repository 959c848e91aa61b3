#include "io/volume/tiff_description.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "core/grid.hpp"
#include "core/units.hpp"
#include "io/volume/array_axes.hpp"
#include "io/volume/header_text.hpp"
#include "io/volume/refusal.hpp"
#include "io/volume/tiff_ome.hpp"

namespace spillway::volume {
namespace {

/// One where the key is absent.
Index imagej_count(const TiffFile& tiff, const HeaderLines& lines, const std::string& key) {
  const double count = lines.has(key) ? lines.number(key).value_or(0) : 1;
  if (!(count >= 1 && count <= max_axis_cells)) {
    refuse_description(tiff);
  }
  return static_cast<Index>(count);
}

/// Along x or y; 0 if the page does not say.
double pixels_in_unit(const TiffFile& tiff, int axis) {
  return tiff.tag<float>(axis == 0 ? TIFFTAG_XRESOLUTION : TIFFTAG_YRESOLUTION, 0);
}

/// Sizes in no known unit still give the shape of a voxel. A `depth` of 0 is none.
void note_proportions(const TiffFile& tiff, double depth, StatedGeometry& geometry) {
  note_oblong({1 / pixels_in_unit(tiff, 0), 1 / pixels_in_unit(tiff, 1), depth}, geometry);
}

void describe_imagej(const TiffFile& tiff, const HeaderLines& lines, FileHeader& header) {
  constexpr double straight_line = 0;
  if (lines.number("cf") == straight_line) {
    header.offset = lines.number("c0").value_or(0);
    header.scale = lines.number("c1").value_or(1);
  } else if (lines.has("cf")) {
    header.warnings.emplace_back(
        "has a calibration that is not a straight line, which is not applied; in ImageJ, make it "
        "32-bit to have the calibrated values stored");
  }
  const auto unit_of = [&](const char* key) {
    return metres_in(lines.text(lines.has(key) ? key : "unit")).value_or(0);
  };
  header.geometry.spacing = {unit_of("unit") / pixels_in_unit(tiff, 0),
                             unit_of("yunit") / pixels_in_unit(tiff, 1),
                             unit_of("zunit") * std::abs(lines.number("spacing").value_or(0))};
  if (unit_of("unit") == 0) {
    note_proportions(tiff, lines.number("spacing").value_or(0), header.geometry);
  }
}

DeclaredStack imagej_stack(const TiffFile& tiff, std::string_view text) {
  const HeaderLines lines(text);
  DeclaredStack stack{.storage = Storage::either, .allows_more_pages = !lines.has("images")};
  const bool real_channels = lines.text("mode") == "composite" || lines.text("mode") == "color";
  stack.images =
      std::max(imagej_count(tiff, lines, "images"),
               images_along_one_axis(
                   tiff, imagej_count(tiff, lines, "channels"), imagej_count(tiff, lines, "slices"),
                   imagej_count(tiff, lines, "frames"), real_channels, stack.header));
  describe_imagej(tiff, lines, stack.header);
  return stack;
}

DeclaredStack tifffile_stack(const TiffFile& tiff, const TiffPage& page, std::string_view text) {
  using nlohmann::json;
  const json description = json::parse(text, nullptr, false);
  // Python writes NaN, which is not JSON. Only a stack in one directory cannot do without this.
  if (description.is_discarded() && text.find("\"truncated\"") != std::string_view::npos) {
    refuse_description(tiff);
  }
  if (!description.contains("shape") || !description["shape"].is_array()) {
    return {};
  }
  Extents extents;
  for (const json& extent : description["shape"]) {
    if (!extent.is_number_unsigned()) {
      refuse_description(tiff);
    }
    extents.push_back(extent.get<std::uint64_t>());
  }
  const auto channels = std::find(extents.rbegin(), extents.rend(), page.samples_per_pixel);
  if (channels != extents.rend()) {
    *channels = 1;
  }
  extents.push_back(1);  // A single pixel may be declared with no axes at all.
  const Index pixels = cell_count(array_axes(tiff.path(), extents).shape);
  const bool one_directory = description.contains("truncated") && description["truncated"] == true;
  DeclaredStack stack{.images = ceil_div(pixels, page.width * page.height),
                      .storage = one_directory ? Storage::one_directory : Storage::pages};
  if (description.contains("spacing") && description["spacing"].is_number()) {
    note_proportions(tiff, description["spacing"].get<double>(), stack.header.geometry);
  }
  return stack;
}

/// Most files give a screen's or printer's resolution here, which says nothing of the sample.
void describe_resolution(const TiffFile& tiff, StatedGeometry& geometry) {
  constexpr double finest_printer = 2400;
  constexpr double centimetres_in_inch = 2.54;
  const auto unit = tiff.tag<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
  for (int axis = 0; axis < 2 && (unit == RESUNIT_INCH || unit == RESUNIT_CENTIMETER); ++axis) {
    const double pixels = pixels_in_unit(tiff, axis);
    const double dpi = unit == RESUNIT_INCH ? pixels : pixels * centimetres_in_inch;
    const auto is_near = [dpi](double usual) { return std::abs(dpi / usual - 1) < 0.015; };
    if (dpi > finest_printer ||
        (unit == RESUNIT_CENTIMETER && pixels != 1 &&
         std::ranges::none_of(std::array{72., 96., 144., 150., 300., 600.}, is_near))) {
      geometry.spacing[axis] = (unit == RESUNIT_INCH ? centimetres_in_inch : 1) / (100 * pixels);
    }
  }
}

}  // namespace

void refuse_description(const TiffFile& tiff) {
  refuse(tiff.path(), "has a damaged description of its stack; export it again");
}

void note_oblong(const Triple<double>& sizes, StatedGeometry& geometry) {
  for (const int axis : {1, 2}) {
    const double ratio = sizes[axis] / sizes[0];
    if (ratio > 0 && std::isfinite(ratio) && std::abs(ratio - 1) > 1e-3) {
      geometry.oblong =
          fmt::format("are {:.4g} times as long along {} as along x", ratio, axis_names[axis]);
    }
  }
}

Index images_along_one_axis(const TiffFile& tiff, Index channels, Index slices, Index frames,
                            bool real_channels, FileHeader& header) {
  const Index longest = std::max({channels, slices, frames});
  if (channels + slices + frames > longest + 2 || (channels > 1 && real_channels)) {
    refuse(tiff.path(),
           "is a hyperstack (channels: {}, slices: {}, frames: {}); save one channel of one frame "
           "(ImageJ: Image > Duplicate)",
           channels, slices, frames);
  }
  if (channels > 1) {
    header.warnings.push_back(
        fmt::format("calls its {} images channels, as tifffile does by default; they are taken as "
                    "slices, and metadata={{\"axes\": \"ZYX\"}} would say so",
                    channels));
  }
  return longest;
}

DeclaredStack declared_stack(const TiffFile& tiff, const TiffPage& page, bool first) {
  const std::string_view text = tiff.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  if (text.starts_with("ImageJ=") || text.starts_with("SCIFIO=")) {
    return imagej_stack(tiff, text);
  }
  DeclaredStack stack;
  if (text.starts_with('{')) {
    stack = tifffile_stack(tiff, page, text);
  } else if (first && text.find("<OME") != std::string_view::npos) {
    stack = ome_stack(tiff, page, text);
  }
  if (!stack.header.geometry.spacing[0]) {
    describe_resolution(tiff, stack.header.geometry);
  }
  if (!stack.header.geometry.spacing[0]) {
    note_proportions(tiff, 0, stack.header.geometry);
  }
  return stack;
}

}  // namespace spillway::volume
