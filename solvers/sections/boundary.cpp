#include "solvers/sections/boundary.hpp"

#include <fmt/format.h>

namespace spillway {

FaceEntry read_face_entry(const DeckValue& entry, const Schema& face) {
  const KeyList names = face.choices();
  if (!entry.is_table()) {
    if (!entry.is_text()) {
      entry.expected(fmt::format("a table such as {{ type = \"{}\" }}", names.front()));
    }
    return {entry.choice(face), entry};
  }
  if (!entry["type"]) {
    entry.allow_only(face);
  }
  const std::size_t kind = entry["type"].choice(face);
  return {kind, entry.allow_only(face.of_type(names[kind]))};
}

std::vector<FaceEntry> read_boundary(const DeckValue& section, const Schema& keys, const Grid& grid,
                                     const std::vector<FaceEntry>& beneath) {
  section.allow_only(keys);
  const Schema& kinds = keys["all"];

  const FaceEntry unset{0, section};
  const FaceEntry usual = section["all"] ? read_face_entry(section["all"], kinds) : unset;
  std::vector<FaceEntry> faces;
  for (const std::string_view name : face_names) {
    const int axis = static_cast<int>(faces.size()) / 2;
    const DeckValue own = section[name];
    const FaceEntry& other = beneath.empty() || section["all"] ? usual : beneath[faces.size()];
    const FaceEntry face = own ? read_face_entry(own, kinds) : other;
    if (own && face.kind != unset.kind && !grid.spans(axis)) {
      own.warn(
          fmt::format("has no effect, since the grid has one cell along {}", axis_names[axis]));
    }
    faces.push_back(grid.spans(axis) ? face : unset);
  }

  const auto periodic = [&](std::size_t face) {
    return kinds.choices()[faces[face].kind] == "periodic";
  };
  for (std::size_t face = 0; face < faces.size(); ++face) {
    if (periodic(face) && !periodic(face ^ 1U)) {
      faces[face].table.refuse(
          fmt::format("{} is periodic but {} is not; make both periodic, or neither",
                      face_names[face], face_names[face ^ 1U]));
    }
  }
  return faces;
}

std::vector<std::string_view> unused_faces(const Grid& grid) {
  std::vector<std::string_view> names;
  for (int face = 0; face < std::ssize(face_names); ++face) {
    if (!grid.spans(face / 2)) {
      names.push_back(face_names[face]);
    }
  }
  return names;
}

Triple<bool> periodic_axes(const std::vector<FaceEntry>& faces, const Schema& keys) {
  const KeyList kinds = keys["all"].choices();
  const auto periodic = [&](int face) { return kinds[faces[face].kind] == "periodic"; };
  return {periodic(0), periodic(2), periodic(4)};
}

}  // namespace spillway
