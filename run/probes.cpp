#include "run/probes.hpp"

#include <cmath>

#include "run/gathers.hpp"
#include "run/probe_history.hpp"
#include "run/trace_finishing.hpp"

namespace spillway {
namespace {

constexpr const char* saved_traces = "traces";

}  // namespace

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
  const double picture = receivers_.picture ? picture_bytes : 0;
  double names = 0;
  for (const std::string& name : receivers_.names) {
    names += static_cast<double>(name.size()) + 48;  // With HDF5's record of where it is.
  }
  constexpr double text_bytes = 20;
  const double table = has_table() ? text_bytes * (points + 2) * samples + (64 << 10) : 0;
  return traces + picture + table + names + sizeof(double) * (samples + 3 * points) +
         (receivers_.segy
              ? static_cast<double>(datasets().size()) * segy_bytes(receivers_.gather(clock_))
              : 0);
}

bool Probes::writes(const std::string& name) const {
  return name == output_names::receivers ||
         ((name == output_names::probe_table || name == output_names::probe_picture) &&
          has_table()) ||
         (name == output_names::gather_picture && receivers_.picture) ||
         (receivers_.segy && std::ranges::any_of(datasets(), [&](const auto& dataset) {
            return name == segy_name(dataset.name);
          }));
}

void Probes::start(const Destination& destination) {
  folder_ = &destination.folder;
  file_.emplace(*folder_ / output_names::receivers, datasets(), receivers_.positions,
                receivers_.samples(clock_), receivers_.precision, destination.provenance);
  if (!clock_.counts_iterations) {
    file_->count_seconds();
  }
  describe_shot(*file_, receivers_);
  if (!receivers_.names.empty()) {
    file_->name_receivers(receivers_.names);
  }
}

void Probes::collect(Instant instant, const Records& records) {
  std::vector<double> values;
  for (std::size_t i = 0; i < records.size(); ++i) {
    read(i, records[i], instant, values);
  }
  bring_back(instant.step, values);
  if (!is_sample(instant.step)) {
    return;
  }
  if (instant.step > clock_.steps) {
    beyond_.reserve(receivers_.correction->samples_beyond * values.size());
    beyond_.insert(beyond_.end(), values.begin(), values.end());
  } else {
    append(instant.time, values);
  }
}

void Probes::append(double time, const std::vector<double>& values) {
  for (std::size_t trace = 0; trace < values.size(); ++trace) {
    double& peak = peaks_[trace / receivers_.positions.size()];
    // A resumed run sees the earlier samples as they were rounded.
    peak = std::max<double>(peak, std::abs(static_cast<float>(values[trace])));
  }
  file_->append(time, values);
}

void Probes::finish() {
  const TraceTable table{file_->traces(), file_->samples(),
                         std::bind_front(&ReceiverFile::read_traces, &*file_),
                         std::bind_front(&ReceiverFile::replace_traces<double>, &*file_)};
  if (receivers_.correction && correct_traces(table, *receivers_.correction, beyond_)) {
    file_->set(dispersion_attribute, Index{1});
  }
  if (has_table()) {
    const auto times = [this](Index sample) { return clock_.time(sample * receivers_.every); };
    write_probe_history(*folder_, *file_, receivers_.names, specs_.front().name,
                        clock_.counts_iterations ? nullptr : std::function(times));
  }
  file_->commit();
  if (receivers_.segy) {
    write_gathers(*folder_, *this, receivers_.gather(clock_));
  }
  if (receivers_.picture) {
    write_whole_file(*folder_ / output_names::gather_picture,
                     draw_loudest(*folder_, *this, peaks_, all_rows, receivers_.interval(clock_)));
  }
}

checkpoint::Shape Probes::saved_shape(Index step) const {
  return {clock_.counts_iterations ? 0 : ceil_div(step, receivers_.every), 1, trace_count(),
          trace_count(), value_bytes(receivers_.precision)};
}

bool Probes::continues(const checkpoint::Reader& file) const {
  return clock_.counts_iterations ||
         file.shape_of(saved_traces).planes == saved_shape(file.step()).planes;
}

double Probes::saved_bytes(Index step) const {
  constexpr double number_bytes = 26;
  const checkpoint::Shape shape = saved_shape(step);
  return static_cast<double>(shape.planes) * static_cast<double>(shape.row_bytes() + 4) +
         number_bytes * (steps_in_a_sample_ - 1) * static_cast<double>(trace_count());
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
  TraceSampler::restore(file);
  const checkpoint::Shape shape = saved_shape(file.step());
  with_real(receivers_.precision, [&]<class Real>(Real) {
    for (Index first = 0; first < shape.planes; first += shape.batch_planes()) {
      const Range batch{first, std::min(first + shape.batch_planes(), shape.planes)};
      std::vector<Real> values(batch.size() * shape.columns);
      file.read(saved_traces, shape, batch, std::as_writable_bytes(std::span(values)).data());
      for (Index sample = batch.begin; sample < batch.end; ++sample) {
        const auto row = values.begin() + (sample - first) * shape.columns;
        append(clock_.time(sample * receivers_.every),
               std::vector<double>(row, row + shape.columns));
      }
    }
  });
}

}  // namespace spillway
