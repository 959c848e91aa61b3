#include "solvers/heat/voids.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kernels/stencil.hpp"
#include "solvers/sections/boundary.hpp"

namespace spillway::heat {
namespace {

/// The blocks that hold a face's cells.
std::vector<Block> blocks_on(const Triple<Index>& shape, int face) {
  const Index end = face % 2 == 0 ? 0 : shape[face / 2] - 1;
  if (face / 2 != 1) {
    const Range planes = face / 2 == 2 ? Range{end, end + 1} : Range{0, shape[2]};
    return blocks_of(shape, {planes.begin * shape[1], planes.end * shape[1]});
  }
  std::vector<Block> blocks(shape[2]);
  for (Index z = 0; z < shape[2]; ++z) {
    blocks[z] = {{end, end + 1}, {z, z + 1}};
  }
  return blocks;
}

bool source_reaches_matter(Settings& settings) {
  const Triple<Index>& shape = settings.grid.shape;
  for (const Block& block : blocks_of(shape, {0, shape[1] * shape[2]})) {
    const std::vector<double> labels = settings.image->labels.read(block);
    const std::vector<double> sources = settings.sources.field.read(block);
    for (std::size_t cell = 0; cell < labels.size(); ++cell) {
      if (sources[cell] != 0 && !settings.is_void(static_cast<std::size_t>(labels[cell]))) {
        return true;
      }
    }
  }
  return false;
}

void check_faces(const DeckValue& section, Settings& settings) {
  std::vector<std::string_view> idle;
  bool any_works = settings.faces[exposed_surface].drives() && settings.has_void();
  for (int face = face_count - 1; face >= 0; --face) {  // Those of z take the least reading.
    if (!settings.faces[face].drives() || (any_works && !section[face_names[face]])) {
      continue;
    }
    if (settings.conducts() && matter_on_face(settings, face)) {
      any_works = true;
    } else {
      idle.insert(idle.begin(), face_names[face]);
    }
  }
  constexpr const char* cure =
      "crop the image to the part, or set the part's own surface by boundary.exposed";
  if (!any_works && !idle.empty()) {
    section[section[idle.front()] ? idle.front() : "all"].refuse(
        fmt::format("the faces that heat or cool ({}) touch nothing but void (conductivity 0), so "
                    "no heat would cross them; {}",
                    fmt::join(idle, ", "), cure));
  }
  for (const std::string_view name : idle) {
    if (section[name]) {
      section[name].warn(fmt::format("has no effect, since it touches nothing but void; {}", cure));
    }
  }
}

}  // namespace

std::optional<Triple<Index>> matter_on_face(Settings& settings, int face) {
  const Triple<Index>& shape = settings.grid.shape;
  const Index first = face == 1 ? shape[0] - 1 : 0;
  const std::vector<Block> blocks = blocks_on(shape, face);
  const ScanSubject subject(face_names[face]);
  Scan scan(std::ssize(blocks));
  for (const Block& block : blocks) {
    const std::vector<double> labels = settings.image->labels.read(block);
    for (Index cell = first; cell < std::ssize(labels); cell += face < 2 ? shape[0] : 1) {
      if (!settings.is_void(static_cast<std::size_t>(labels[cell]))) {
        return cell_in(block, shape[0], cell);
      }
    }
    scan.advance(1);
  }
  return std::nullopt;
}

double conductivity_on_face(Settings& settings, int face) {
  if (!settings.image) {
    return settings.materials.front().conductivity;
  }
  const std::optional<Triple<Index>> cell = matter_on_face(settings, face);
  if (!cell) {
    return 0;
  }
  const double label = settings.image->labels.row_of(*cell)[(*cell)[0]];
  return settings.materials[static_cast<std::size_t>(label)].conductivity;
}

void check_voids(const DeckValue& deck, Settings& settings) {
  if (!settings.conducts()) {
    check_faces(deck["boundary"], settings);
  }
  for (const Sources::Own& own : settings.sources.own) {
    if (settings.is_void(own.label) && !own.density.is_zero()) {
      own.density.key().warn("has no effect, since the material is void (conductivity 0)");
    }
  }
  if (!settings.has_void()) {
    if (settings.faces[exposed_surface].drives()) {
      deck["boundary"]["exposed"].refuse(
          "no cell is void (conductivity 0), so no surface is exposed; put the part in void, or "
          "set the grid's own faces by boundary.all");
    }
    return;
  }
  double matter = 0;
  for (std::size_t label = 0; label < settings.materials.size(); ++label) {
    matter += settings.is_void(label) ? 0 : settings.image->materials[label].fraction;
  }
  if (matter == 0) {
    settings.image->labels.key().refuse(
        "every cell is void (conductivity 0), so there is nothing to heat; check the materials' "
        "values against the image's");
  }
  check_faces(deck["boundary"], settings);
  if (settings.sources.has_field() && settings.grid.cells() <= most_census_cells &&
      !source_reaches_matter(settings)) {
    settings.sources.field.key().warn(
        "has no effect, since it lies wholly in void (conductivity 0); move it into the part");
  }
}

}  // namespace spillway::heat
