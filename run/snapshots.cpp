#include "run/snapshots.hpp"

#include <cmath>

#include "io/output/bulk_writer.hpp"
#include "run/extract.hpp"

namespace spillway {
namespace {

/// Turns stored values into the user's, in place, and writes them.
template <class Real>
void write_values(BulkWriter& file, Index offset, const EquationInfo& info, Instant instant,
                  std::span<Real> values) {
  Index non_finite = 0;
  for (Real& value : values) {
    value = static_cast<Real>(info.reference + static_cast<double>(value));
    non_finite += std::isfinite(value) ? 0 : 1;
  }
  if (non_finite > 0) {
    report_divergence(info, instant);
  }
  file.write(offset, std::as_bytes(values));
}

DerivedField stored_field(std::string name, ArrayId array) {
  return {std::move(name), [array](Engine&, Index) { return array; }};
}

std::vector<std::string> names_of(const std::vector<DerivedField>& fields) {
  std::vector<std::string> names(fields.size());
  std::ranges::transform(fields, names.begin(), &DerivedField::name);
  return names;
}

}  // namespace

Snapshots::Snapshots(Equation& equation, Range owned, const OutputSettings& settings)
    : equation_(equation),
      info_(equation.info()),
      settings_(settings),
      selected_(selected_grid(info_.grid, settings.cells)),
      stored_(info_.stored(settings.cells)),
      own_(stored_[2].positions_in(owned)),
      in_tiles_(settings.every && selected_.cells() <= info_.grid.cells() / 16 &&
                field_bytes() <= Index{64} << 20) {}

Index Snapshots::field_bytes() const {
  return selected_.cells() * value_bytes(selected_.precision);
}

Index Snapshots::most_due(Index steps) const {
  return in_tiles_ ? ceil_div(steps, *settings_.every) : 0;
}

Index Snapshots::likely_snapshots() const {
  const Iteration* iteration = equation_.iteration();
  const Index steps = iteration != nullptr ? iteration->likely_steps() : info_.clock.steps;
  return settings_.every ? steps / *settings_.every + 1 : 0;
}

std::vector<std::string> Snapshots::final_names() const {
  std::vector<std::string> names;
  const Iteration* iteration = equation_.iteration();
  for (int part = 0; settings_.final && part < (iteration != nullptr ? iteration->parts() : 1);
       ++part) {
    names.push_back(iteration != nullptr ? iteration->final_name(part) : output_names::final_field);
  }
  if (equation_.peak_array()) {
    names.emplace_back(output_names::peak_field);
  }
  return names;
}

double Snapshots::disk_bytes() const {
  constexpr Index file_overhead = Index{12} << 10;
  const Iteration* iteration = equation_.iteration();
  const Index at_ends =
      final_bytes() / field_bytes() * (iteration != nullptr ? iteration->parts() : 1);
  return static_cast<double>(likely_snapshots() + at_ends) *
             static_cast<double>(field_bytes() + file_overhead) +
         xdmf_bytes(selected_, hdf5_files());
}

bool Snapshots::writes(const std::string& name) const {
  if (const std::optional<Index> step = output_names::step_in(name, output_names::snapshot)) {
    return settings_.every && *step % *settings_.every == 0 && *step <= info_.clock.steps;
  }
  const bool iterates = equation_.iteration() != nullptr;
  return (name == output_names::series && settings_.every) ||
         std::ranges::any_of(final_names(), [&](const std::string& field) {
           const bool described_alone = iterates || field == output_names::peak_field;
           return name == field ||
                  (described_alone && name == output_names::description_of(field)) ||
                  (field == output_names::final_field && name == output_names::series);
         });
}

void Snapshots::enqueue(ArrayId field, Range planes, Index offset, KernelQueue& queue) const {
  const Range positions = stored_[2].positions_in(planes);
  if (positions.empty()) {
    return;
  }
  const Index per_plane = stored_[0].count * stored_[1].count;
  with_real(selected_.precision, [&]<class Real>(Real) {
    queue.launch(Gather<Real>{info_.layout.pitch, stored_, positions,
                              queue.read<Real>(field, planes),
                              queue.record<Real>(offset, positions.within(own_, per_plane))});
  });
}

template <class Real>
void Snapshots::write_alone(Instant instant, std::span<Real> values) {
  const std::string name = output_names::snapshot(instant.step);
  const std::filesystem::path path = destination_->folder / name;
  FieldFile file(path, {info_.field}, selected_, instant, destination_->provenance);
  BulkWriter contents(pending_path(path));
  write_values(contents, file.offsets().front(), info_, instant, values);
  contents.finish();
  file.commit();
  add_to_series(name, instant.time);
}

void Snapshots::collect(Instant instant, std::span<const std::byte> record) {
  with_real(selected_.precision, [&]<class Real>(Real) {
    std::vector<Real> values = values_in<Real>(bytes_of(record));
    write_alone<Real>(instant, values);
  });
}

Index Snapshots::copied_bytes(const Ranks& ranks) const {
  constexpr Index most_copied = Index{2} << 30;
  const bool copied = settings_.every && !in_tiles_ && ranks.size() == 1;
  return copied && field_bytes() <= most_copied ? field_bytes() : 0;
}

WritingTask Snapshots::copy_from_grid(Engine& engine, Instant instant) {
  return with_real(selected_.precision, [&]<class Real>(Real) {
    std::vector<Real> copy;
    copy.reserve(selected_.cells());
    extract<Real>(engine, info_, equation_.field_array(instant.step, 0), settings_.cells,
                  [&](Range, std::span<Real> values) {
                    copy.insert(copy.end(), values.begin(), values.end());
                  });
    return WritingTask{field_bytes(), [this, instant, copy = std::move(copy)]() mutable {
                         write_alone<Real>(instant, copy);
                       }};
  });
}

Index Snapshots::next_pass_end(Index step) const {
  const bool stops = settings_.every && !in_tiles_;
  return std::min(info_.clock.steps, stops ? round_up(step + 1, *settings_.every) : max_steps);
}

void Snapshots::write_from_grid(Engine& engine, Instant instant) {
  if (wanted(instant.step) && !in_tiles_) {
    const std::string name = output_names::snapshot(instant.step);
    write_file(engine, {stored_field(info_.field, equation_.field_array(instant.step, 0))}, name,
               instant);
    add_to_series(name, instant.time);
  }
  if (instant.step == info_.clock.steps) {
    write_final(engine, instant);
  }
}

void Snapshots::write_final(Engine& engine, Instant instant) {
  if (settings_.final) {
    const Iteration* iteration = equation_.iteration();
    const std::string name = iteration != nullptr ? iteration->final_name(iteration->present_part())
                                                  : output_names::final_field;
    std::vector<DerivedField> fields = equation_.derived_fields();
    fields.insert(fields.begin(),
                  stored_field(info_.field, equation_.field_array(instant.step, 0)));
    write_file(engine, fields, name, instant);
    if (iteration != nullptr) {
      describe_alone(fields, name, instant);
    }
    if (name == output_names::final_field && !wanted(instant.step) && instant.step != kept_step_) {
      add_to_series(name, instant.time);
    }
  }
  if (const std::optional<ArrayId> peak = equation_.peak_array()) {
    const std::vector fields{stored_field("peak_" + info_.field, *peak)};
    write_file(engine, fields, output_names::peak_field, instant);
    describe_alone(fields, output_names::peak_field, instant);
  }
}

Index Snapshots::final_bytes() const {
  return field_bytes() * ((settings_.final ? 1 + std::ssize(equation_.derived_fields()) : 0) +
                          (equation_.peak_array() ? 1 : 0));
}

Index Snapshots::bytes_from_grid(Index step) const {
  return (wanted(step) && !in_tiles_ ? field_bytes() : 0) +
         (step == info_.clock.steps ? final_bytes() : 0);
}

void Snapshots::write_file(Engine& engine, const std::vector<DerivedField>& fields,
                           const std::string& name, Instant instant) const {
  Ranks& ranks = destination_->ranks;
  const std::filesystem::path path = destination_->folder / name;
  std::optional<FieldFile> file;
  if (ranks.leads()) {
    file.emplace(path, names_of(fields), selected_, instant, destination_->provenance);
  }
  const std::vector<Index> offsets = ranks.from_lead(file ? file->offsets() : std::vector<Index>{});
  BulkWriter contents(pending_path(path));
  for (std::size_t i = 0; i < fields.size(); ++i) {
    with_real(selected_.precision, [&]<class Real>(Real) {
      extract<Real>(engine, info_, fields[i].compute(engine, instant.step), settings_.cells,
                    [&](Range positions, std::span<Real> values) {
                      write_values(contents, offsets[i] + positions.begin * plane_bytes(), info_,
                                   instant, values);
                    });
    });
  }
  contents.finish();
  ranks.meet();
  if (file) {
    file->commit();
  }
}

void Snapshots::describe_alone(const std::vector<DerivedField>& fields, const std::string& name,
                               Instant instant) const {
  if (destination_->ranks.leads()) {
    write_whole_file(destination_->folder / output_names::description_of(name),
                     xdmf_series(names_of(fields), selected_, {{name, instant.time}}));
  }
}

void Snapshots::add_to_series(const std::string& name, double time) {
  series_.push_back({name, time});
  // A long series is listed again only when it has grown by a few percent.
  if (series_.size() > entries_listed_ + entries_listed_ / 32) {
    finish();
  }
}

void Snapshots::finish() {
  if (series_.size() > entries_listed_ && destination_->leads) {
    std::erase_if(series_, [this](const SeriesEntry& entry) {  // A user may have made room.
      return !std::filesystem::exists(destination_->folder.path() / entry.file);
    });
    write_whole_file(destination_->folder / output_names::series,
                     xdmf_series({info_.field}, selected_, series_));
    entries_listed_ = series_.size();
  }
}

void Snapshots::restore(const checkpoint::Reader& /*file*/) {
  for (const Index step : destination_->folder.steps_of(output_names::snapshot)) {
    series_.push_back({output_names::snapshot(step), info_.clock.time(step)});
    kept_step_ = step;
  }
  finish();
}

}  // namespace spillway
