#include "io/output/field_file.hpp"

#include "core/version.hpp"

namespace spillway {
namespace {

std::vector<hsize_t> slowest_first(const Triple<Index>& values) {
  return {values.rbegin(), values.rend()};
}

void place(const hdf5::Object& object, const Grid& grid) {
  object.set("spacing", grid.spacing);
  object.set("origin", grid.origin);
}

}  // namespace

void describe(const hdf5::File& file, const Provenance& provenance, Index format_version) {
  file.set("format_version", format_version);
  file.set("spillway_version", std::string(version));
  file.set("deck", provenance.deck);
}

bool holds_just(const std::filesystem::path& path, const FieldGroup& fields) {
  const hdf5::File file = hdf5::File::open(path);
  const Grid& grid = fields.grid;
  const std::vector<std::string> held = file.dataset_names();
  const auto is_held = [&](const std::string& name) {
    return std::ranges::count(held, "/" + name) > 0;
  };
  return held.size() == fields.names.size() && std::ranges::all_of(fields.names, is_held) &&
         file.open_dataset(held.front()).extents() == slowest_first(grid.shape) &&
         file.numbers("spacing") == std::vector(grid.spacing.begin(), grid.spacing.end()) &&
         file.numbers("origin") == std::vector(grid.origin.begin(), grid.origin.end());
}

FieldFile::FieldFile(const std::filesystem::path& path, const std::vector<FieldGroup>& groups,
                     Instant instant, const Provenance& provenance, bool places_each)
    : pending_(path) {
  hdf5::File file = hdf5::File::create(pending_.path());
  describe(file, provenance);
  file.set("time", instant.time);
  file.set("step", instant.step);
  const Grid& first = groups.front().grid;
  place(file, first);
  if (provenance.scan) {
    file.set("scan_corner", provenance.scan->corner);
    file.set("scan_size", provenance.scan->size);
  }
  file.set("centring", std::string(first.centring == Centring::cell ? "cell" : "node"));
  for (const auto& [names, grid, seconds_ahead, units] : groups) {
    for (const std::string& name : names) {
      offsets_.push_back(file.reserve_dataset("/" + name, hdf5::native_type(grid.precision),
                                              slowest_first(grid.shape)));
      hdf5::Dataset dataset = file.open_dataset("/" + name);
      dataset.describe(units.at(name), {"z", "y", "x"});
      if (places_each) {
        place(dataset, grid);
      }
      if (seconds_ahead.contains(name)) {
        dataset.set("time", instant.time + seconds_ahead.at(name));
      }
      dataset.close();
    }
  }
  file.close();
}

}  // namespace spillway
