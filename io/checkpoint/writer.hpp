#pragma once

#include "io/checkpoint/format.hpp"
#include "io/output/bulk_writer.hpp"
#include "io/output/field_file.hpp"

namespace spillway::checkpoint {

/// Where an array lies in the file.
struct Place {
  Shape shape;
  Index values;
  Index checksums;
};

/// Writes planes into a checkpoint that a Writer, in this process or another, has laid out.
class PlaneWriter {
 public:
  explicit PlaneWriter(const std::filesystem::path& path);

  void write(const Place& place, Range planes, const std::byte* data);
  /// Waits until they are on disk.
  void finish();

 private:
  BulkWriter file_;
  /// By offset. They go last, so as not to break up the values.
  std::vector<std::pair<Index, std::vector<std::uint32_t>>> checksums_;
};

/// An outdated checkpoint, whose array at `place` is the start of a later one's.
struct Spare {
  std::filesystem::path path;
  Place place;
};

/// Lays out a checkpoint. It has its name only once it is whole and on disk.
class Writer {
 public:
  Writer(const std::filesystem::path& path, Instant instant, const Provenance& provenance,
         bool swapped);

  /// Makes room for an array, all of whose planes must be written before `commit`.
  Place reserve(const std::string& name, const Shape& shape);
  void add_text(const std::string& name, std::string_view text);
  /// It leaves out an empty list.
  void add_values(const std::string& name, std::span<const double> values);
  /// After this nothing can be reserved, and other processes may write.
  void finish_layout();
  /// Then this moves the layout into the `spare`'s file, if its array lies at `place` too, and
  /// gives the planes that need no writing. The spare is gone in any case.
  Index reuse(const Spare& spare, const Place& place);
  void commit();

 private:
  Place make_room(const std::string& name, const Shape& shape);

  std::filesystem::path folder_;
  PendingFile pending_;
  hdf5::File file_;
  PlaneWriter texts_;
  std::vector<Range> reserved_;  ///< The bytes that the caller is to write.
};

}  // namespace spillway::checkpoint
