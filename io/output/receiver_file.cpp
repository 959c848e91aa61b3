#include "io/output/receiver_file.hpp"

namespace spillway {
namespace {

constexpr Index block_values = Index{1} << 22;

/// Equal blocks, so that the last chunks are nearly full.
Index samples_per_block(Index receivers, Index samples) {
  return ceil_div(samples, ceil_div(samples, std::max<Index>(block_values / receivers, 1)));
}

/// A block adds a little to every trace. Without chunks, each little would be a write of its own.
std::vector<hsize_t> chunk_of(Index receivers, Index samples, Index block) {
  constexpr Index most_receivers = 128;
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

std::vector<hdf5::Dataset> create_datasets(const hdf5::File& file,
                                           const std::vector<ReceiverFile::Traces>& fields,
                                           Precision precision, Index receivers, Index samples,
                                           Index block) {
  std::vector<hdf5::Dataset> datasets;
  datasets.reserve(fields.size());
  for (const auto& [name, unit] : fields) {
    datasets.push_back(file.create_dataset("/" + name, hdf5::native_type(precision),
                                           hdf5::extents({receivers, samples}),
                                           chunk_of(receivers, samples, block)));
    datasets.back().describe(unit, {"receiver", "time"});
  }
  return datasets;
}

void write_places(const hdf5::File& file, const std::string& name,
                  const std::vector<Triple<double>>& positions) {
  const std::vector<hsize_t> shape = hdf5::extents({std::ssize(positions), 3});
  hdf5::Dataset places = file.create_dataset(name, H5T_NATIVE_DOUBLE, shape);
  places.write({{0, 0}, shape}, H5T_NATIVE_DOUBLE, positions.data());
  places.describe("m", {"receiver", "axis"});
  places.close();
}

}  // namespace

template <class Visit>
void ReceiverFile::for_each_slab(Range wanted, Range samples, const Visit& visit) const {
  for (Index number = 0; number < std::ssize(datasets_); ++number) {
    const Index first = number * receivers_;
    if (const Range own = wanted.clipped({first, first + receivers_}); !own.empty()) {
      visit(datasets_[number],
            hdf5::Slab{hdf5::extents({own.begin - first, samples.begin}),
                       hdf5::extents({own.size(), samples.size()})},
            (own.begin - wanted.begin) * samples.size());
    }
  }
}

ReceiverFile::ReceiverFile(const std::filesystem::path& path, const std::vector<Traces>& datasets,
                           const std::vector<Triple<double>>& positions, Index samples,
                           Index block_samples, Precision precision, const Provenance& provenance)
    : receivers_(std::ssize(positions)),
      block_samples_(block_samples),
      pending_(path),
      file_(hdf5::File::create(pending_.path())),
      datasets_(create_datasets(file_, datasets, precision, receivers_, samples, block_samples_)),
      time_(file_.create_dataset("/time", H5T_NATIVE_DOUBLE, hdf5::extents({samples}))) {
  describe(file_, provenance);
  write_places(file_, "/positions", positions);
}

ReceiverFile::ReceiverFile(const std::filesystem::path& path, const std::vector<Traces>& datasets,
                           const std::vector<Triple<double>>& positions, Index samples,
                           Precision precision, const Provenance& provenance)
    : ReceiverFile(path, datasets, positions, samples,
                   samples_per_block(std::ssize(positions) * std::ssize(datasets), samples),
                   precision, provenance) {
  block_.reserve(block_samples_ * traces());
}

ReceiverFile::ReceiverFile(const std::filesystem::path& path, const std::vector<Traces>& datasets,
                           const std::vector<Triple<double>>& positions,
                           const std::vector<double>& times, Precision precision,
                           const Provenance& provenance)
    : ReceiverFile(path, datasets, positions, std::ssize(times), std::ssize(times), precision,
                   provenance) {
  written_ = std::ssize(times);
  time_.write(hdf5::slab_of({0, written_}), H5T_NATIVE_DOUBLE, times.data());
}

void ReceiverFile::name_shots(const std::vector<Index>& shots,
                              const std::vector<Triple<double>>& sources) const {
  hdf5::Dataset numbers =
      file_.create_dataset("/shot", H5T_NATIVE_INT64, hdf5::extents({receivers_}));
  numbers.write(hdf5::slab_of({0, receivers_}), H5T_NATIVE_INT64, shots.data());
  numbers.describe("", {"receiver"});
  numbers.close();
  std::vector<Triple<double>> places(shots.size());
  std::ranges::transform(shots, places.begin(), [&](Index shot) { return sources[shot]; });
  write_places(file_, "/source_positions", places);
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
    const std::vector<double> values = read({0, traces()}, block);
    for (Index done = 0; done < block.size(); done += at_once) {
      take(transposed(values, traces(), {done, std::min(done + at_once, block.size())}));
    }
  }
  for (Index first = std::max(samples.begin, written_); first < samples.end; first += at_once) {
    take(std::span(block_).subspan((first - written_) * traces(),
                                   std::min(at_once, samples.end - first) * traces()));
  }
}

std::vector<double> ReceiverFile::read(Range wanted, Range samples) const {
  std::vector<double> values(wanted.size() * samples.size());
  for_each_slab(wanted, samples, [&](const auto& dataset, const hdf5::Slab& slab, Index offset) {
    dataset.read(slab, H5T_NATIVE_DOUBLE, &values[offset]);
  });
  return values;
}

template <class Real>
void ReceiverFile::write(Range wanted, Range samples, std::span<const Real> values) const {
  const hid_t type =
      hdf5::native_type(sizeof(Real) == sizeof(float) ? Precision::float32 : Precision::float64);
  for_each_slab(wanted, samples, [&](const auto& dataset, const hdf5::Slab& slab, Index offset) {
    dataset.write(slab, type, &values[offset]);
  });
}

template void ReceiverFile::write(Range, Range, std::span<const float>) const;
template void ReceiverFile::write(Range, Range, std::span<const double>) const;

std::vector<double> ReceiverFile::read_traces(Range wanted) {
  flush();
  return read(wanted, {0, samples()});
}

void ReceiverFile::flush() {
  if (times_.empty()) {
    return;
  }
  const Range samples{written_, written_ + std::ssize(times_)};
  write<double>({0, traces()}, samples, transposed(block_, samples.size(), {0, traces()}));
  time_.write(hdf5::slab_of(samples), H5T_NATIVE_DOUBLE, times_.data());
  written_ = samples.end;
  times_.clear();
  block_.clear();
}

void ReceiverFile::commit() {
  flush();
  for (hdf5::Dataset& dataset : datasets_) {
    dataset.close();
  }
  time_.close();
  file_.close();
  pending_.commit();
}

}  // namespace spillway
