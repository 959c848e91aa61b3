#include "run/probes.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "core/lagrange.hpp"
#include "io/output/gather_picture.hpp"
#include "run/probe_history.hpp"
#include "run/sections/field_names.hpp"
#include "run/trace_finishing.hpp"

namespace spillway {
namespace {

constexpr const char* saved_traces = "traces";
constexpr const char* saved_recent = "recent_traces";

}  // namespace

Probes::Probes(Equation& equation, Range owned, const DeckValue& section)
    : clock_(equation.clock), receivers_(equation.receivers) {
  const bool has_one_field = equation.shown_fields(false).size() == 1;
  for (const FieldId field : read_field_names(section["fields"], equation, true)) {
    const bool is_main = field == equation.shown_fields(true).front();
    const FieldSpec& spec = equation.fields()[field];
    datasets_.push_back(
        {has_one_field || (receivers_.are_probes && is_main) ? "traces" : spec.name, spec.unit});
    stages_.push_back(fields_.emplace_back(equation, field).stage(owned));
    specs_.push_back({.name = spec.name, .unit = spec.unit, .ahead = spec.ahead});
    // A cubic through the latest steps needs none beyond the end of the run.
    steps_in_a_sample_ = spec.ahead != 0 ? 4 : steps_in_a_sample_;
  }
  peaks_.resize(specs_.size());
}

bool Probes::due(Index step) const {
  const Index next_sample = round_up(step, receivers_.every);
  return next_sample - step < steps_in_a_sample_ && is_sample(next_sample);
}

Index Probes::most_due(Index steps) const {
  return std::min(steps, steps_in_a_sample_ * ceil_div(steps, receivers_.every));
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
  constexpr double text_bytes = 20;
  const double table = has_table() ? text_bytes * (points + 2) * samples + (64 << 10) : 0;
  return traces + picture + table + names + sizeof(double) * (samples + 3 * points) +
         (receivers_.segy_source
              ? static_cast<double>(datasets_.size()) * segy_bytes(receivers_.gather(clock_))
              : 0);
}

bool Probes::writes(const std::string& name) const {
  return name == output_names::receivers ||
         ((name == output_names::probe_table || name == output_names::probe_picture) &&
          has_table()) ||
         (name == output_names::gather_picture && receivers_.picture) ||
         (receivers_.segy_source && std::ranges::any_of(datasets_, [&](const auto& dataset) {
            return name == segy_name(dataset.name);
          }));
}

std::string Probes::segy_name(const std::string& dataset) const {
  return output_names::gather_segy(datasets_.size() > 1 ? dataset : "");
}

void Probes::start(const Destination& destination) {
  folder_ = &destination.folder;
  file_.emplace(*folder_ / output_names::receivers, datasets_, receivers_.positions,
                receivers_.samples(clock_), receivers_.precision, destination.provenance);
  if (!clock_.counts_iterations) {
    file_->count_seconds();
  }
  if (!receivers_.names.empty()) {
    file_->name_receivers(receivers_.names);
  }
}

void Probes::collect(Instant instant, const Records& records) {
  std::vector<double> values;
  for (std::size_t i = 0; i < records.size(); ++i) {
    fields_[i].read(records[i], instant, values);
  }
  if (steps_in_a_sample_ > 1) {
    recent_.erase(recent_.begin(), recent_.upper_bound(instant.step - steps_in_a_sample_));
    recent_[instant.step] = values;
    bring_back(instant.step, values);
  }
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

void Probes::bring_back(Index step, std::vector<double>& values) const {
  const std::size_t points = receivers_.positions.size();
  for (std::size_t field = 0; field < specs_.size(); ++field) {
    if (specs_[field].ahead == 0) {
      continue;
    }
    std::fill_n(&values[field * points], points, 0);  // It was 0 before the first step.
    for (const auto& [earlier, recorded] : recent_) {
      const double weight = lagrange_weight(static_cast<int>(step - earlier), steps_in_a_sample_,
                                            specs_[field].ahead);
      for (std::size_t trace = field * points; trace < (field + 1) * points; ++trace) {
        values[trace] += weight * recorded[trace];
      }
    }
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

std::size_t Probes::loudest_field() const {
  std::size_t loudest = 0;
  for (std::size_t field = 1; field < specs_.size(); ++field) {
    if (peaks_[field] > peaks_[loudest] &&
        (specs_[field].unit == specs_[loudest].unit || peaks_[loudest] == 0)) {
      loudest = field;
    }
  }
  return loudest;
}

void Probes::finish() {
  constexpr Index cache_bytes = Index{64} << 20;
  if (receivers_.correction) {
    correct_traces(*file_, *receivers_.correction, beyond_);
  }
  if (has_table()) {
    const auto times = [this](Index sample) { return clock_.time(sample * receivers_.every); };
    write_probe_history(*folder_, *file_, receivers_.names, specs_.front().name,
                        clock_.counts_iterations ? nullptr : std::function(times));
  }
  file_->commit();
  if (!receivers_.picture && !receivers_.segy_source) {
    return;
  }
  const hdf5::File file = hdf5::File::open(*folder_ / output_names::receivers);
  const auto open = [&](const ReceiverFile::Traces& dataset) {
    return file.open_dataset_with_cache("/" + dataset.name, cache_bytes);
  };
  for (const ReceiverFile::Traces& dataset : datasets_) {
    if (receivers_.segy_source) {
      GatherGeometry geometry = receivers_.gather(clock_);
      geometry.field = dataset.name;
      write_segy_gather(*folder_ / segy_name(dataset.name), geometry, open(dataset));
    }
  }
  if (receivers_.picture) {
    const std::size_t shown = loudest_field();
    write_whole_file(
        *folder_ / output_names::gather_picture,
        draw_gather(open(datasets_[shown]), receivers_.interval(clock_),
                    datasets_[shown].name != saved_traces ? datasets_[shown].name + ", " : ""));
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

void Probes::save(checkpoint::Writer& file, Index step) const {
  if (steps_in_a_sample_ > 1) {
    file.add_text(saved_recent,
                  nlohmann::json(std::map(recent_.begin(), recent_.lower_bound(step))).dump());
  }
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
  if (steps_in_a_sample_ > 1) {
    nlohmann::json::parse(file.text(saved_recent)).get_to(recent_);
  }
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
