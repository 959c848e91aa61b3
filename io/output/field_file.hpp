#pragma once

#include <map>

#include "io/hdf5.hpp"
#include "io/output/pending_file.hpp"

namespace spillway {

inline constexpr Index output_format_version = 1;

/// What every HDF5 file of a run says about itself.
struct Provenance {
  std::string deck;  ///< Resolved, as TOML.
  std::optional<ScanBox> scan;
};

void describe(const hdf5::File& file, const Provenance& provenance,
              Index format_version = output_format_version);

struct Instant {
  Index step = 0;
  double time = 0;
};

/// Fields that have the same cells.
struct FieldGroup {
  std::vector<std::string> names;
  Grid grid;
  std::map<std::string, double> seconds_ahead;  ///< Of those that are later than their file.
  std::map<std::string, std::string> units;
};

/// A FieldFile has at most about so many bytes beside its values and the deck.
inline constexpr Index field_file_overhead = Index{12} << 10;

/// Whether a FieldFile has just these fields and cells.
bool holds_just(const std::filesystem::path& path, const FieldGroup& fields);

/// Fields at one instant. It lays the file out; any process may then write the values, in C order
/// and of the grid's precision, into the pending file.
class FieldFile {
 public:
  /// The file takes its origin and spacing from the first group. With `places_each`, every dataset
  /// has its own too.
  FieldFile(const std::filesystem::path& path, const std::vector<FieldGroup>& groups,
            Instant instant, const Provenance& provenance, bool places_each = false);

  /// Where in the file each field begins.
  const std::vector<Index>& offsets() const { return offsets_; }
  void commit() { pending_.commit(); }

 private:
  PendingFile pending_;
  std::vector<Index> offsets_;
};

}  // namespace spillway
