#include "io/checkpoint/reader.hpp"

#include <fmt/format.h>

#include "core/scan.hpp"

namespace spillway::checkpoint {
namespace {

Index whole_number(const hdf5::File& file, const std::string& attribute) {
  const std::optional<double> value = file.number(attribute);
  if (!value) {
    throw RunError("it has no attribute " + attribute);
  }
  return static_cast<Index>(*value);
}

void clear_padding(const Shape& shape, Index planes, std::byte* data) {
  const Index pitch_bytes = shape.pitch * shape.value_bytes;
  for (Index row = 0; row < planes * shape.rows && shape.pitch > shape.columns; ++row) {
    std::fill(data + row * pitch_bytes + shape.row_bytes(), data + (row + 1) * pitch_bytes,
              std::byte{});
  }
}

Shape stored_shape(const hdf5::Dataset& values) {
  const std::vector<hsize_t> extents = values.extents();
  if (extents.size() != 3 || std::count(extents.begin(), extents.end(), 0) > 0) {
    throw RunError("it holds a dataset that is no array of planes");
  }
  const std::vector<Index> counts(extents.begin(), extents.end());
  return {counts[0], counts[1], counts[2], counts[2], values.value_bytes()};
}

/// A file that is locked or out of reach may be sound, and a damaged one is removed.
[[noreturn]] void report(const RunError& error) {
  if (dynamic_cast<const hdf5::SystemError*>(&error) != nullptr) {
    throw RunError(
        fmt::format("{}; try again, or move the file away to do without it", error.what()));
  }
  throw Damage(error.what());
}

}  // namespace

Reader::Reader(const std::filesystem::path& path) try : file_(hdf5::File::open(path)) {
  if (const Index version = whole_number(file_, "format_version"); version > format_version) {
    throw InputError(fmt::format(
        "{} has format {}, and this Spillway reads up to {}; use the version that wrote it",
        path.string(), version, format_version));
  }
  step_ = whole_number(file_, "step");
  for (const std::string& name : file_.dataset_names()) {
    if (!name.ends_with(checksums_name(""))) {
      shapes_.emplace(name.substr(1), stored_shape(file_.open_dataset(name)));
    }
  }
} catch (const RunError& error) {
  report(error);
}

std::vector<std::string> Reader::array_names() const {
  std::vector<std::string> names;
  for (const auto& [name, shape] : shapes_) {
    names.push_back(name);
  }
  return names;
}

const Shape& Reader::shape_of(const std::string& name) const {
  if (!shapes_.contains(name)) {
    throw Damage("it has no /" + name);
  }
  return shapes_.at(name);
}

void Reader::read(const std::string& name, const Shape& shape, Range planes, std::byte* data) const
    try {
  if (const Shape& stored = shape_of(name); stored.planes != shape.planes ||
                                            stored.rows != shape.rows ||
                                            stored.columns != shape.columns) {
    throw RunError(fmt::format("/{} has the wrong shape", name));
  }
  const hdf5::Dataset values = file_.open_dataset(name);
  const hdf5::Dataset checksums = file_.open_dataset(checksums_name(name));
  const ScanSubject subject("the checkpoint");
  Scan scan(planes.size());
  for (Index first = planes.begin; first < planes.end; first += shape.batch_planes()) {
    const Range batch = planes.clipped({first, first + shape.batch_planes()});
    std::byte* start = data + (first - planes.begin) * shape.plane_stride_bytes();
    clear_padding(shape, batch.size(), start);
    values.read(slab_of(shape, batch), value_type(shape), start, shape.pitch);
    std::vector<std::uint32_t> expected(batch.size());
    checksums.read(hdf5::slab_of(batch), H5T_NATIVE_UINT32, expected.data());
    if (checksums_of(shape, batch.size(), start) != expected) {
      throw RunError(fmt::format("/{} fails its checksum", name));
    }
    scan.advance(batch.size());
  }
} catch (const RunError& error) {
  report(error);
}

std::string Reader::text(const std::string& name) const {
  const Shape& shape = shape_of(name);
  std::string text(shape.file_bytes(), '\0');
  read(name, shape, {0, shape.planes}, reinterpret_cast<std::byte*>(text.data()));
  return text;
}

std::vector<double> Reader::values(const std::string& name, Index count) const {
  std::vector<double> values(count);
  if (count > 0) {
    read(name, {1, 1, count, count, sizeof(double)}, {0, 1},
         reinterpret_cast<std::byte*>(values.data()));
  }
  return values;
}

void Reader::verify(const std::string& name) const {
  const Shape& shape = shape_of(name);
  const Index batch = std::min(shape.batch_planes(), shape.planes);
  std::vector<std::byte> buffer(batch * shape.plane_stride_bytes());
  for (Index first = 0; first < shape.planes; first += batch) {
    read(name, shape, {first, std::min(first + batch, shape.planes)}, buffer.data());
  }
}

}  // namespace spillway::checkpoint
