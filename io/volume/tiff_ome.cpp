#include "io/volume/tiff_ome.hpp"

#include <pugixml.hpp>

#include "core/text.hpp"
#include "core/units.hpp"
#include "io/volume/refusal.hpp"

namespace spillway::volume {
namespace {

Index ome_count(const TiffFile& tiff, pugi::xml_node node, const char* name, Index absent,
                Index least) {
  constexpr Index most_images = Index{1} << 22;
  const pugi::xml_attribute attribute = node.attribute(name);
  const Index count = attribute.empty() ? absent : leading_number(attribute.value()).value_or(-1);
  if (count < least || count > most_images) {
    refuse_description(tiff);
  }
  return count;
}

/// A file knows itself by its UUID, since it may have been renamed.
std::filesystem::path ome_file(const TiffFile& tiff, pugi::xml_node data) {
  const pugi::xml_node uuid = data.child("UUID");
  const std::string_view own = data.root().child("OME").attribute("UUID").value();
  const std::string_view name = uuid.attribute("FileName").value();
  if (uuid.empty() || trimmed(uuid.child_value()) == own || (name.empty() && own.empty())) {
    return tiff.path();
  }
  if (name.empty()) {
    refuse(tiff.path(),
           "is one of several OME files, and does not name the others; give their folder");
  }
  return tiff.path().parent_path() / name;
}

std::vector<PageAddress> ome_slices(const TiffFile& tiff, pugi::xml_node pixels, Index images) {
  std::vector<PageAddress> slices(images);
  for (const pugi::xml_node data : pixels.children("TiffData")) {
    // At most one of these is above 0.
    const Index first = ome_count(tiff, data, "FirstZ", 0, 0) +
                        ome_count(tiff, data, "FirstT", 0, 0) +
                        ome_count(tiff, data, "FirstC", 0, 0);
    const Index page = ome_count(tiff, data, "IFD", 0, 0);
    const Index stated =
        ome_count(tiff, data, "PlaneCount", ome_count(tiff, data, "NumPlanes", 0, 0), 0);
    const Index count = stated > 0 ? stated : (data.attribute("IFD").empty() ? images : 1);
    const std::filesystem::path file = ome_file(tiff, data);
    for (Index i = 0; i < std::min(count, images - first); ++i) {
      slices[first + i] = {file, page + i};
    }
  }
  const auto is_elsewhere = [&](const PageAddress& slice) { return slice.file != slices[0].file; };
  const auto is_unplaced = [](const PageAddress& slice) { return slice.file.empty(); };
  if (std::ranges::all_of(slices, is_unplaced)) {
    return {};
  }
  if (const auto lost = std::ranges::find_if(slices, is_unplaced); lost != slices.end()) {
    refuse(tiff.path(), "declares {} images, but does not say where number {} is; export it again",
           images, lost - slices.begin() + 1);
  }
  if (std::ranges::none_of(slices, is_elsewhere)) {  // Then that one file is this, by any name.
    for (PageAddress& slice : slices) {
      slice.file = tiff.path();
    }
  }
  return slices;
}

}  // namespace

DeclaredStack ome_stack(const TiffFile& tiff, const TiffPage& page, std::string_view xml) {
  pugi::xml_document document;
  if (!document.load_buffer(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf8)) {
    refuse_description(tiff);
  }
  const pugi::xml_node root = document.child("OME");
  DeclaredStack stack;
  if (const pugi::xml_node part = root.child("BinaryOnly"); !part.empty()) {
    stack.header.warnings.push_back(fmt::format(
        "is part of a set that {} describes, which is not read; check that the stack is "
        "whole, and give its spacing",
        part.attribute("MetadataFile").value()));
  }
  const pugi::xml_node image = root.child("Image");
  const pugi::xml_node pixels = (image.empty() ? root : image).child("Pixels");
  const auto channels = pixels.children("Channel");
  const bool named = std::any_of(channels.begin(), channels.end(), [](pugi::xml_node channel) {
    return !channel.attribute("Name").empty();
  });
  const Index images = images_along_one_axis(
      tiff, std::max<Index>(ome_count(tiff, pixels, "SizeC", 1, 1) / page.samples_per_pixel, 1),
      ome_count(tiff, pixels, "SizeZ", 1, 1), ome_count(tiff, pixels, "SizeT", 1, 1), named,
      stack.header);
  Triple<double> in_other_units{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::string size = fmt::format("PhysicalSize{}", "XYZ"[axis]);
    const double length = pixels.attribute(size.c_str()).as_double();
    const std::optional<double> unit =
        metres_in(pixels.attribute((size + "Unit").c_str()).as_string("micron"));
    if (unit && length > 0) {
      stack.header.geometry.spacing[axis] = length * *unit;
    }
    in_other_units[axis] = unit ? 0 : length;
  }
  note_oblong(in_other_units, stack.header.geometry);
  // Slices that were written one at a time are an image each, which is a stack too.
  if (!image.next_sibling("Image").empty()) {
    if (images > 1) {
      stack.header.warnings.emplace_back(
          "holds several volumes, which are stacked along z; if only one is meant, save it alone");
    }
    return stack;
  }
  stack.images = images;
  stack.slices = ome_slices(tiff, pixels, images);
  return stack;
}

}  // namespace spillway::volume
