#include "io/output/field_file.hpp"

#include "core/version.hpp"

namespace spillway {
namespace {

std::vector<hsize_t> slowest_first(const Triple<Index>& values) {
  return {values.rbegin(), values.rend()};
}

}  // namespace

void describe(const hdf5::File& file, const Provenance& provenance, Index format_version) {
  file.set("format_version", format_version);
  file.set("spillway_version", std::string(version));
  file.set("deck", provenance.deck);
}

bool holds_cells(const std::filesystem::path& path, const std::string& field, const Grid& grid) {
  const hdf5::File file = hdf5::File::open(path);
  return file.open_dataset("/" + field).extents() == slowest_first(grid.shape) &&
         file.numbers("spacing") == std::vector(grid.spacing.begin(), grid.spacing.end()) &&
         file.numbers("origin") == std::vector(grid.origin.begin(), grid.origin.end());
}

FieldFile::FieldFile(const std::filesystem::path& path, const std::vector<std::string>& fields,
                     const Grid& grid, Instant instant, const Provenance& provenance)
    : pending_(path) {
  hdf5::File file = hdf5::File::create(pending_.path());
  describe(file, provenance);
  file.set("time", instant.time);
  file.set("step", instant.step);
  file.set("spacing", grid.spacing);
  file.set("origin", grid.origin);
  file.set("centring", std::string(grid.centring == Centring::cell ? "cell" : "node"));
  for (const std::string& field : fields) {
    offsets_.push_back(file.reserve_dataset("/" + field, hdf5::native_type(grid.precision),
                                            slowest_first(grid.shape)));
  }
  file.close();
}

}  // namespace spillway
