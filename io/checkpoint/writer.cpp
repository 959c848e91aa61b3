#include "io/checkpoint/writer.hpp"

#include <future>

#include <fcntl.h>

namespace spillway::checkpoint {

PlaneWriter::PlaneWriter(const std::filesystem::path& path) : file_(pending_path(path), O_WRONLY) {}

void PlaneWriter::write(const Place& place, Range planes, const std::byte* data) {
  const Shape& shape = place.shape;
  const Index plane_bytes = shape.rows * shape.row_bytes();
  // On another thread, so that the disk never waits for them.
  auto pending_checksums = std::async(std::launch::async, checksums_of, shape, planes.size(), data);
  for (Index first = planes.begin; first < planes.end; first += shape.batch_planes()) {
    const Index count = std::min(shape.batch_planes(), planes.end - first);
    const std::byte* start = data + (first - planes.begin) * shape.plane_stride_bytes();
    file_.write_at(place.values + first * plane_bytes,
                   std::span(unpadded(shape, count, start), count * plane_bytes));
    file_.start_sync();
  }
  const std::vector<std::uint32_t> checksums = pending_checksums.get();
  file_.write_at(place.checksums + planes.begin * Index{sizeof(std::uint32_t)},
                 std::as_bytes(std::span(checksums)));
}

const std::byte* PlaneWriter::unpadded(const Shape& shape, Index planes, const std::byte* data) {
  if (shape.pitch == shape.columns) {
    return data;
  }
  const Index rows = planes * shape.rows;
  packed_.resize(rows * shape.row_bytes());
  for (Index row = 0; row < rows; ++row) {
    std::copy_n(data + row * shape.pitch * shape.value_bytes, shape.row_bytes(),
                &packed_[row * shape.row_bytes()]);
  }
  return packed_.data();
}

Writer::Writer(const std::filesystem::path& path, Instant instant, const Provenance& provenance)
    : folder_(std::filesystem::absolute(path).parent_path()),
      pending_(path),
      file_(hdf5::File::create_checksummed(pending_.path())),
      planes_(path) {
  describe(file_, provenance, format_version);
  file_.set("step", instant.step);
  file_.set("time", instant.time);
}

Place Writer::reserve(const std::string& name, const Shape& shape) {
  return {shape,
          file_.reserve_dataset(name, value_type(shape), slab_of(shape, {0, shape.planes}).count),
          file_.reserve_dataset(checksums_name(name), H5T_NATIVE_UINT32,
                                hdf5::extents({shape.planes}))};
}

void Writer::add_text(const std::string& name, std::string_view text) {
  write(reserve(name, {1, 1, std::ssize(text), std::ssize(text), 1}), {0, 1},
        reinterpret_cast<const std::byte*>(text.data()));
}

void Writer::commit() {
  planes_.finish();  // It was open throughout, so it hears of every write that failed here.
  pending_.commit();
  sync_folder(folder_);
}

}  // namespace spillway::checkpoint
