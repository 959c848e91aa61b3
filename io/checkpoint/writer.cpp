#include "io/checkpoint/writer.hpp"

#include <future>

#include <fcntl.h>

namespace spillway::checkpoint {

PlaneWriter::PlaneWriter(const std::filesystem::path& path) : file_(pending_path(path)) {}

void PlaneWriter::write(const Place& place, Range planes, const std::byte* data) {
  const Shape& shape = place.shape;
  // On another thread, so that the disk never waits for them.
  auto checksums = std::async(std::launch::async, checksums_of, shape, planes.size(), data);
  for (Index row = 0; row < planes.size() * shape.rows; ++row) {
    file_.write(place.values + (planes.begin * shape.rows + row) * shape.row_bytes(),
                std::span(data + row * shape.pitch * shape.value_bytes, shape.row_bytes()));
  }
  checksums_.emplace_back(place.checksums + planes.begin * Index{sizeof(std::uint32_t)},
                          checksums.get());
}

void PlaneWriter::finish() {
  for (const auto& [offset, checksums] : std::exchange(checksums_, {})) {
    file_.write(offset, std::as_bytes(std::span(checksums)));
  }
  file_.finish();
}

Writer::Writer(const std::filesystem::path& path, Instant instant, const Provenance& provenance,
               bool swapped)
    : folder_(std::filesystem::absolute(path).parent_path()),
      pending_(path),
      file_(hdf5::File::create_checksummed(pending_.path())),
      texts_(path) {
  describe(file_, provenance, swapped ? format_version : unswapped_format);
  if (swapped) {
    file_.set("streamed_axis", std::string("y"));
  }
  file_.set("step", instant.step);
  file_.set("time", instant.time);
}

Place Writer::reserve(const std::string& name, const Shape& shape) {
  const Place place = make_room(name, shape);
  reserved_.push_back({place.values, place.values + shape.file_bytes()});
  return place;
}

Place Writer::make_room(const std::string& name, const Shape& shape) {
  return {shape,
          file_.reserve_dataset(name, value_type(shape), slab_of(shape, {0, shape.planes}).count),
          file_.reserve_dataset(checksums_name(name), H5T_NATIVE_UINT32,
                                hdf5::extents({shape.planes}))};
}

void Writer::add_text(const std::string& name, std::string_view text) {
  texts_.write(make_room(name, {1, 1, std::ssize(text), std::ssize(text), 1}), {0, 1},
               reinterpret_cast<const std::byte*>(text.data()));
}

void Writer::add_values(const std::string& name, std::span<const double> values) {
  if (!values.empty()) {
    texts_.write(make_room(name, {1, 1, std::ssize(values), std::ssize(values), sizeof(double)}),
                 {0, 1}, std::as_bytes(values).data());
  }
}

void Writer::finish_layout() {
  file_.close();
  texts_.finish();  // It was open throughout, so it hears of every write that failed.
}

Index Writer::reuse(const Spare& spare, const Place& place) {
  if (spare.place.values != place.values) {
    std::filesystem::remove(spare.path);
    return 0;
  }
  const FileDescriptor layout(pending_.path(), O_RDONLY);
  const FileDescriptor target(spare.path, O_RDWR);
  std::vector<std::byte> checksums(spare.place.shape.planes * sizeof(std::uint32_t));
  target.read_at(spare.place.checksums, checksums);
  target.resize(layout.size());
  std::vector<Range> skipped = reserved_;
  skipped.push_back({layout.size(), layout.size()});
  std::ranges::sort(skipped, {}, &Range::begin);
  Index from = 0;
  for (const Range array : skipped) {
    std::vector<std::byte> bytes(array.begin - from);
    layout.read_at(from, bytes);
    target.write_at(from, bytes);
    from = array.end;
  }
  target.write_at(place.checksums, checksums);
  target.sync();
  std::filesystem::rename(spare.path, pending_.path());
  return spare.place.shape.planes;
}

void Writer::commit() {
  pending_.commit();
  sync_folder(folder_);
}

}  // namespace spillway::checkpoint
