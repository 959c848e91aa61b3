#include "solvers/run/snapshots.hpp"

#include <cmath>

#include "io/output/bulk_writer.hpp"
#include "solvers/run/extract.hpp"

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

}  // namespace

Snapshots::Snapshots(const Equation& equation, Range owned, const OutputSettings& settings)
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

double Snapshots::disk_bytes() const {
  constexpr Index file_overhead = Index{12} << 10;
  const Index snapshots = settings_.every ? info_.clock.steps / *settings_.every + 1 : 0;
  return static_cast<double>(snapshots + (settings_.final ? 1 : 0) +
                             (equation_.peak_array() ? 1 : 0)) *
         static_cast<double>(field_bytes() + file_overhead);
}

void Snapshots::enqueue(ArrayId field, Range planes, Index offset, Stage& stage) const {
  const Range positions = stored_[2].positions_in(planes);
  if (positions.empty()) {
    return;
  }
  const Index per_plane = stored_[0].count * stored_[1].count;
  with_real(selected_.precision, [&]<class Real>(Real) {
    stage.launch(Gather<Real>{info_.layout.pitch, stored_, positions,
                              stage.read<Real>(field, planes),
                              stage.record<Real>(offset, positions.within(own_, per_plane))});
  });
}

void Snapshots::collect(Instant instant, std::span<const std::byte> record) {
  const std::string name = output_names::snapshot(instant.step);
  const std::filesystem::path path = destination_->folder / name;
  FieldFile file(path, {info_.field}, selected_, instant, destination_->provenance);
  BulkWriter contents(pending_path(path));
  with_real(selected_.precision, [&]<class Real>(Real) {
    std::vector<Real> values = values_in<Real>(bytes_of(record));
    write_values<Real>(contents, file.offsets().front(), info_, instant, values);
  });
  contents.finish();
  file.commit();
  add_to_series(name, instant.time);
}

Index Snapshots::next_stop(Index step) const {
  const bool stops = settings_.every && !in_tiles_;
  return std::min(info_.clock.steps, stops ? round_up(step + 1, *settings_.every) : max_steps);
}

void Snapshots::write_from_grid(Engine& engine, Instant instant) {
  const bool snapshot = wanted(instant.step);
  const std::string name = output_names::snapshot(instant.step);
  const ArrayId field = equation_.field_array({instant.step, instant.step});
  if (snapshot && !in_tiles_) {
    write_file(engine, field, info_.field, name, instant);
    add_to_series(name, instant.time);
  }
  if (settings_.final && instant.step == info_.clock.steps) {
    write_file(engine, field, info_.field, output_names::final_field, instant);
    if (!snapshot && instant.step != kept_step_) {
      add_to_series(output_names::final_field, instant.time);
    }
  }
  if (equation_.peak_array() && instant.step == info_.clock.steps) {
    const std::string dataset = "peak_" + info_.field;
    write_file(engine, *equation_.peak_array(), dataset, output_names::peak_field, instant);
    if (destination_->ranks.leads()) {
      write_whole_file(destination_->folder / output_names::peak_series,
                       xdmf_series(dataset, selected_, {{output_names::peak_field, instant.time}}));
    }
  }
}

Index Snapshots::bytes_from_grid(Index step) const {
  const Index at_end = (settings_.final ? 1 : 0) + (equation_.peak_array() ? 1 : 0);
  return field_bytes() *
         ((wanted(step) && !in_tiles_ ? 1 : 0) + (step == info_.clock.steps ? at_end : 0));
}

void Snapshots::write_file(Engine& engine, ArrayId array, const std::string& dataset,
                           const std::string& name, Instant instant) const {
  Ranks& ranks = destination_->ranks;
  const std::filesystem::path path = destination_->folder / name;
  std::optional<FieldFile> file;
  if (ranks.leads()) {
    file.emplace(path, std::vector{dataset}, selected_, instant, destination_->provenance);
  }
  const std::vector<Index> offsets = ranks.from_lead(file ? file->offsets() : std::vector<Index>{});
  BulkWriter contents(pending_path(path));
  with_real(selected_.precision, [&]<class Real>(Real) {
    extract<Real>(engine, info_, array, settings_.cells,
                  [&](Range positions, std::span<Real> values) {
                    write_values(contents, offsets.front() + positions.begin * plane_bytes(), info_,
                                 instant, values);
                  });
  });
  contents.finish();
  ranks.meet();
  if (file) {
    file->commit();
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
  if (series_.size() > entries_listed_ && destination_->ranks.leads()) {
    write_whole_file(destination_->folder / output_names::series,
                     xdmf_series(info_.field, selected_, series_));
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
