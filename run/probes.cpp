#include "run/probes.hpp"

#include <cmath>

#include "io/output/gather_picture.hpp"
#include "run/sections/field_names.hpp"
#include "run/trace_finishing.hpp"

namespace spillway {
namespace {

constexpr const char* saved_traces = "traces";

}  // namespace

Probes::Probes(Equation& equation, Range owned, const DeckValue& section)
    : clock_(equation.clock), receivers_(equation.receivers) {
  const bool has_one_field = equation.shown_fields(false).size() == 1;
  for (const FieldId field : read_field_names(section["fields"], equation, true)) {
    datasets_.push_back(has_one_field ? "traces" : equation.fields()[field].name);
    stages_.push_back(fields_.emplace_back(equation, field).stage(owned));
  }
}

Index Probes::host_bytes() const {
  constexpr double most_buffer_bytes = 128 << 20;  // For writing traces, and reading them back.
  return static_cast<Index>(std::min(4 * disk_bytes(), most_buffer_bytes)) +
         (receivers_.correction
              ? correction_bytes(*receivers_.correction, trace_count(), receivers_.samples(clock_))
              : 0);
}

double Probes::disk_bytes() const {
  const auto points = static_cast<double>(receivers_.positions.size());
  const auto samples = static_cast<double>(receivers_.samples(clock_));
  const double traces = static_cast<double>(trace_count()) * samples *
                        static_cast<double>(value_bytes(receivers_.precision));
  const double picture = receivers_.picture ? 512 << 10 : 0;
  double names = 0;
  for (const std::string& name : receivers_.names) {
    names += static_cast<double>(name.size()) + 48;  // With HDF5's record of where it is.
  }
  return traces + picture + names + sizeof(double) * (samples + 3 * points) +
         (receivers_.segy_source ? segy_bytes(receivers_.gather(clock_)) : 0);
}

bool Probes::writes(const std::string& name) const {
  return name == output_names::receivers ||
         (name == output_names::gather_picture && receivers_.picture) ||
         (name == output_names::gather_segy && receivers_.segy_source);
}

void Probes::start(const Destination& destination) {
  folder_ = &destination.folder;
  file_.emplace(*folder_ / output_names::receivers, datasets_, receivers_.positions,
                receivers_.samples(clock_), receivers_.precision, destination.provenance);
  if (!receivers_.names.empty()) {
    file_->name_receivers(receivers_.names);
  }
}

void Probes::collect(Instant instant, const Records& records) {
  std::vector<double> values;
  for (std::size_t i = 0; i < records.size(); ++i) {
    fields_[i].read(records[i], instant, values);
  }
  if (instant.step > clock_.steps) {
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
  const hdf5::Dataset traces = file.open_dataset_with_cache("/" + datasets_.front(), cache_bytes);
  if (receivers_.segy_source) {
    write_segy_gather(*folder_ / output_names::gather_segy, receivers_.gather(clock_), traces);
  }
  if (receivers_.picture) {
    write_whole_file(*folder_ / output_names::gather_picture,
                     draw_gather(traces, receivers_.interval(clock_)));
  }
}

checkpoint::Shape Probes::saved_shape(Index step) const {
  return {most_due(step), 1, trace_count(), trace_count(), value_bytes(receivers_.precision)};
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
        file_->append(clock_.time(sample * receivers_.every),
                      std::vector<double>(row, row + shape.columns));
      }
    }
  });
}

}  // namespace spillway
