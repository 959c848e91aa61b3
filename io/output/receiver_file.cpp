#include "io/output/receiver_file.hpp"

namespace spillway {
namespace {

constexpr Index block_values = Index{1} << 22;

/// Equal blocks, so that the last chunks are nearly full.
Index samples_per_block(Index receivers, Index samples) {
  return ceil_div(samples, ceil_div(samples, std::max<Index>(block_values / receivers, 1)));
}

/// A block adds a little to every trace. Without chunks, each little would be a write of its own.
std::vector<hsize_t> chunk_of(Index receivers, Index samples) {
  constexpr Index most_receivers = 128;
  const Index block = samples_per_block(receivers, samples);
  if (block == samples || receivers <= most_receivers) {
    return {};
  }
  return hdf5::extents({ceil_div(receivers, ceil_div(receivers, most_receivers)), block});
}

/// Some `columns` of a table of so many rows, each as a row.
std::vector<double> transposed(const std::vector<double>& values, Index rows, Range columns) {
  const Index pitch = std::ssize(values) / rows;
  std::vector<double> result(rows * columns.size());
  for (Index row = 0; row < rows; ++row) {
    for (Index column = columns.begin; column < columns.end; ++column) {
      result[(column - columns.begin) * rows + row] = values[row * pitch + column];
    }
  }
  return result;
}

}  // namespace

ReceiverFile::ReceiverFile(const std::filesystem::path& path,
                           const std::vector<Triple<double>>& positions, Index samples,
                           Precision precision, const Provenance& provenance)
    : receivers_(std::ssize(positions)),
      block_samples_(samples_per_block(receivers_, samples)),
      pending_(path),
      file_(hdf5::File::create(pending_.path())),
      traces_(file_.create_dataset("/traces", hdf5::native_type(precision),
                                   hdf5::extents({receivers_, samples}),
                                   chunk_of(receivers_, samples))),
      time_(file_.create_dataset("/time", H5T_NATIVE_DOUBLE, hdf5::extents({samples}))) {
  block_.reserve(block_samples_ * receivers_);
  describe(file_, provenance);
  const std::vector<hsize_t> shape = hdf5::extents({receivers_, 3});
  hdf5::Dataset places = file_.create_dataset("/positions", H5T_NATIVE_DOUBLE, shape);
  places.write({{0, 0}, shape}, H5T_NATIVE_DOUBLE, positions.data());
  places.close();
}

void ReceiverFile::append(double time, std::span<const double> values) {
  if (std::ssize(times_) == block_samples_) {
    flush();
  }
  times_.push_back(time);
  block_.insert(block_.end(), values.begin(), values.end());
}

void ReceiverFile::replay(Range samples,
                          const std::function<void(std::span<const double>)>& take) const {
  const Index at_once = std::max<Index>(block_samples_ / 16, 1);
  const Range stored = samples.clipped({0, written_});
  for (Index first = stored.begin; first < stored.end; first += block_samples_) {
    const Range block = stored.clipped({first, first + block_samples_});
    std::vector<double> values(block.size() * receivers_);
    traces_.read(slab_of(block), values);
    for (Index done = 0; done < block.size(); done += at_once) {
      take(transposed(values, receivers_, {done, std::min(done + at_once, block.size())}));
    }
  }
  for (Index first = std::max(samples.begin, written_); first < samples.end; first += at_once) {
    take(std::span(block_).subspan((first - written_) * receivers_,
                                   std::min(at_once, samples.end - first) * receivers_));
  }
}

hdf5::Slab ReceiverFile::slab_of(Range samples) const {
  return {hdf5::extents({0, samples.begin}), hdf5::extents({receivers_, samples.size()})};
}

hdf5::Slab ReceiverFile::whole_traces(Range receivers) const {
  return {hdf5::extents({receivers.begin, 0}), hdf5::extents({receivers.size(), samples()})};
}

std::vector<double> ReceiverFile::read_traces(Range receivers) {
  flush();
  std::vector<double> values(receivers.size() * samples());
  traces_.read(whole_traces(receivers), values);
  return values;
}

void ReceiverFile::replace_traces(Range receivers, std::span<const double> values) {
  flush();
  traces_.write(whole_traces(receivers), H5T_NATIVE_DOUBLE, values.data());
}

void ReceiverFile::flush() {
  if (times_.empty()) {
    return;
  }
  const Range samples{written_, written_ + std::ssize(times_)};
  traces_.write(slab_of(samples), H5T_NATIVE_DOUBLE,
                transposed(block_, samples.size(), {0, receivers_}).data());
  time_.write(hdf5::slab_of(samples), H5T_NATIVE_DOUBLE, times_.data());
  written_ = samples.end;
  times_.clear();
  block_.clear();
}

void ReceiverFile::commit() {
  flush();
  traces_.close();
  time_.close();
  file_.close();
  pending_.commit();
}

}  // namespace spillway
