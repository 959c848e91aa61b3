#include "run/probes.hpp"

#include <cmath>

#include "io/output/gather_picture.hpp"
#include "run/trace_finishing.hpp"

namespace spillway {
namespace {

constexpr const char* saved_traces = "traces";

}  // namespace

Probes::Probes(const Equation& equation, Range owned, TablePool& tables)
    : info_(equation.info()),
      receivers_(info_.receivers),
      values_(std::ssize(receivers_.positions)) {
  std::vector<Tap> taps;
  std::vector<std::pair<PlaneSum, Index>> sums;
  const auto add_value = [&](Index value, const auto& weights_along) {
    const auto add_taps = [&](int storage_axis, Index stride) {
      const Index first = std::ssize(taps);
      for (const CellWeight& part : weights_along(info_.layout.user_axis[storage_axis])) {
        taps.push_back({part.cell * stride, part.weight});
      }
      return Range{first, std::ssize(taps)};
    };
    const Range columns = add_taps(0, 1);
    const Range rows = add_taps(1, info_.layout.pitch);
    for (const CellWeight& z : weights_along(info_.layout.user_axis[2])) {
      sums.emplace_back(PlaneSum{static_cast<int>(z.cell), z.weight, columns, rows}, value);
    }
  };
  for (Index point = 0; point < std::ssize(receivers_.positions); ++point) {
    std::optional<CellProbe> probe = equation.cell_probe(point);
    if (!probe) {
      add_value(point, [&](int axis) {
        return equation.weights_along(axis, receivers_.positions[point][axis]);
      });
      continue;
    }
    derived_.push_back(
        {point, {values_, values_ + std::ssize(probe->cells)}, std::move(probe->read)});
    for (const Triple<Index>& cell : probe->cells) {
      add_value(values_++, [&](int axis) { return std::array{CellWeight{cell[axis], 1}}; });
    }
  }
  std::stable_sort(sums.begin(), sums.end(),
                   [](const auto& a, const auto& b) { return a.first.z < b.first.z; });
  for (const auto& [sum, owner] : sums) {
    sums_.push_back(sum);
    owners_.push_back(owner);
  }
  own_ = sums_in(owned);
  sum_table_ = tables.add(sums_);
  tap_table_ = tables.add(taps);
}

Index Probes::host_bytes() const {
  constexpr double most_buffer_bytes = 128 << 20;  // For writing traces, and reading them back.
  return static_cast<Index>(std::min(4 * disk_bytes(), most_buffer_bytes)) +
         (receivers_.correction
              ? correction_bytes(*receivers_.correction, std::ssize(receivers_.positions),
                                 receivers_.samples(info_.clock))
              : 0);
}

double Probes::disk_bytes() const {
  const auto points = static_cast<double>(receivers_.positions.size());
  const auto samples = static_cast<double>(receivers_.samples(info_.clock));
  const double traces = points * samples * static_cast<double>(value_bytes(receivers_.precision));
  const double picture = receivers_.picture ? 512 << 10 : 0;
  double names = 0;
  for (const std::string& name : receivers_.names) {
    names += static_cast<double>(name.size()) + 48;  // With HDF5's record of where it is.
  }
  return traces + picture + names + sizeof(double) * (samples + 3 * points) +
         (receivers_.segy_source ? segy_bytes(receivers_.gather(info_.clock)) : 0);
}

bool Probes::writes(const std::string& name) const {
  return name == output_names::receivers ||
         (name == output_names::gather_picture && receivers_.picture) ||
         (name == output_names::gather_segy && receivers_.segy_source);
}

Range Probes::sums_in(Range planes) const {
  const auto sums_below = [this](Index z) {
    return std::partition_point(sums_.begin(), sums_.end(),
                                [z](const PlaneSum& sum) { return sum.z < z; }) -
           sums_.begin();
  };
  return {sums_below(planes.begin), sums_below(planes.end)};
}

void Probes::enqueue_within(const std::function<void(const TapSums&)>& launch, Range planes,
                            Index offset, KernelQueue& queue) const {
  if (const Range here = sums_in(planes); !here.empty()) {
    launch({queue.table(sum_table_) + here.begin, here.size(), queue.table(tap_table_),
            queue.record<double>(offset, here.within(own_))});
  }
}

void Probes::enqueue(ArrayId field, Range planes, Index offset, KernelQueue& queue) const {
  const auto launch = [&](const TapSums& sums) {
    with_real(info_.grid.precision, [&]<class Real>(Real) {
      queue.launch(SumTaps<StoredCells<Real>>{sums, {queue.read<Real>(field, planes)}});
    });
  };
  enqueue_within(launch, planes, offset, queue);
}

void Probes::start(const Destination& destination) {
  folder_ = &destination.folder;
  file_.emplace(*folder_ / output_names::receivers, receivers_.positions,
                receivers_.samples(info_.clock), receivers_.precision, destination.provenance);
  if (!receivers_.names.empty()) {
    file_->name_receivers(receivers_.names);
  }
}

void Probes::collect(Instant instant, std::span<const std::byte> record) {
  const std::span partial_sums = span_of<double>(record);
  std::vector<double> values(values_, info_.reference);
  for (std::size_t sum = 0; sum < sums_.size(); ++sum) {
    if (!std::isfinite(partial_sums[sum])) {
      report_divergence(info_, instant);
    }
    values[owners_[sum]] += partial_sums[sum];
  }
  for (const Derived& probe : derived_) {
    values[probe.receiver] = probe.read(
        std::span(values).subspan(probe.values.begin, probe.values.size()), instant.step);
  }
  values.resize(receivers_.positions.size());
  if (instant.step > info_.clock.steps) {
    beyond_.reserve(receivers_.correction->samples_beyond * values.size());
    beyond_.insert(beyond_.end(), values.begin(), values.end());
  } else {
    file_->append(instant.time, values);
  }
}

void Probes::finish() {
  constexpr Index cache_bytes = Index{64} << 20;
  if (receivers_.correction) {
    correct_traces(*file_, *receivers_.correction, beyond_);
  }
  file_->commit();
  if (!receivers_.picture && !receivers_.segy_source) {
    return;
  }
  const hdf5::File file = hdf5::File::open(*folder_ / output_names::receivers);
  const hdf5::Dataset traces = file.open_dataset_with_cache("/traces", cache_bytes);
  if (receivers_.segy_source) {
    write_segy_gather(*folder_ / output_names::gather_segy, receivers_.gather(info_.clock), traces);
  }
  if (receivers_.picture) {
    write_whole_file(*folder_ / output_names::gather_picture,
                     draw_gather(traces, receivers_.interval(info_.clock)));
  }
}

checkpoint::Shape Probes::saved_shape(Index step) const {
  const Index points = std::ssize(receivers_.positions);
  return {most_due(step), 1, points, points, value_bytes(receivers_.precision)};
}

bool Probes::continues(const checkpoint::Reader& file) const {
  return file.shape_of(saved_traces).planes == saved_shape(file.step()).planes;
}

double Probes::saved_bytes(Index step) const {
  const checkpoint::Shape shape = saved_shape(step);
  return static_cast<double>(shape.planes) * static_cast<double>(shape.row_bytes() + 4);
}

checkpoint::Place Probes::reserve_traces(checkpoint::Writer& file, Index step) const {
  return file.reserve(saved_traces, saved_shape(step));
}

void Probes::save_traces(checkpoint::PlaneWriter& file, const checkpoint::Place& place,
                         Index first_sample) const {
  Range samples{first_sample, first_sample};
  with_real(receivers_.precision, [&]<class Real>(Real) {
    file_->replay({first_sample, place.shape.planes}, [&](std::span<const double> block) {
      const std::vector<Real> values(block.begin(), block.end());
      samples = {samples.end, samples.end + std::ssize(values) / place.shape.columns};
      file.write(place, samples, std::as_bytes(std::span(values)).data());
    });
  });
}

void Probes::restore(const checkpoint::Reader& file) {
  const checkpoint::Shape shape = saved_shape(file.step());
  with_real(receivers_.precision, [&]<class Real>(Real) {
    for (Index first = 0; first < shape.planes; first += shape.batch_planes()) {
      const Range batch{first, std::min(first + shape.batch_planes(), shape.planes)};
      std::vector<Real> values(batch.size() * shape.columns);
      file.read(saved_traces, shape, batch, std::as_writable_bytes(std::span(values)).data());
      for (Index sample = batch.begin; sample < batch.end; ++sample) {
        const auto row = values.begin() + (sample - first) * shape.columns;
        file_->append(info_.clock.time(sample * receivers_.every),
                      std::vector<double>(row, row + shape.columns));
      }
    }
  });
}

}  // namespace spillway
