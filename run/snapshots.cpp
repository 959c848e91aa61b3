#include "run/snapshots.hpp"

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "engine/host_memory.hpp"
#include "run/extract.hpp"
#include "run/sections/field_names.hpp"

namespace spillway {

Snapshots::Snapshots(const Equation& equation, const Phases& phases, Range owned,
                     const DeckValue& section, const OutputSettings& settings)
    : equation_(equation),
      phases_(phases),
      settings_(settings),
      times_(section, settings, equation.clock),
      final_{{}, settings.cells},
      running_(final_) {
  for (const FieldId field : read_field_names(section["fields"], equation)) {
    final_.quantities.push_back(quantity_of(equation, field));
    if (equation.fields()[field].lifetime != Lifetime::result) {
      running_.quantities.push_back(final_.quantities.back());
    }
  }
  if (running_.quantities.empty() && settings.has_snapshots()) {
    section["fields"].refuse(fmt::format(
        "these exist only at the end, so snapshots would be empty; add \"{}\", or remove "
        "output.every",
        equation.main_field().name));
  }
  in_tiles_ = settings.has_snapshots() &&
              cell_count(shape_of(settings.cells)) <= equation.grid().cells() / 16 &&
              bytes_of_group(running_) <= Index{64} << 20;
  // Even where these never run, their reach gives the plan the ghosts that reading the grid needs.
  for (const Quantity& quantity : running_.quantities) {
    stages_.push_back(gather_stage(quantity.parts.front(), owned));
  }
}

RecordStage Snapshots::gather_stage(FieldId field, Range owned) const {
  const Selection stored = equation_.stored.place_of(settings_.cells);
  const Range own = stored[2].positions_in(owned);
  const Index per_plane = stored[0].count * stored[1].count;
  const FieldLayout layout = equation_.layout_of(field);
  const auto launch = [=, precision = equation_.grid().precision](StageCall& call) {
    if (const Range positions = stored[2].positions_in(call.planes()); !positions.empty()) {
      with_real(precision, [&]<class Real>(Real) {
        call.launch(Gather<Real>{stored, positions, layout.on_grid(call.read<Real>(field)),
                                 call.record<Real>(positions.within(own, per_plane))});
      });
    }
  };
  return {{.reads = {{field, layout.reach_on_grid()}}, .launch = launch, .coverage = 0},
          own.size() * per_plane * layout.value_bytes};
}

Index Snapshots::bytes_of_group(const QuantityGroup& group) const {
  return std::ssize(group.quantities) * cell_count(shape_of(group.cells)) *
         value_bytes(equation_.grid().precision);
}

Index Snapshots::most_due(Index steps) const {
  return in_tiles_ ? ceil_div(steps, times_.least_gap()) : 0;
}

double Snapshots::disk_bytes() const {
  const auto bytes = [&](Index files, const QuantityGroup& group) {
    return static_cast<double>(files) *
           static_cast<double>(bytes_of_group(group) + field_file_overhead);
  };
  return bytes(likely_snapshots(), running_) + bytes(final_files(), final_) +
         xdmf_bytes(final_.datasets(equation_.grid()), hdf5_files());
}

bool Snapshots::writes(const std::string& name) const {
  if (const std::optional<Index> step = output_names::step_in(name, output_names::snapshot)) {
    return *step <= equation_.clock.steps && times_.includes(*step);
  }
  const auto writes_it = [&](const Phase& phase) {
    return name == phase.final_file ||
           (phase.end.next_check && name == output_names::description_of(phase.final_file)) ||
           (phase.final_file == output_names::final_field && name == output_names::series);
  };
  return (name == output_names::series && settings_.has_snapshots()) ||
         (settings_.final && std::ranges::any_of(equation_.phases, writes_it));
}

FieldWriter Snapshots::snapshot_writer(Instant instant) const {
  return {
      *destination_, equation_.grid(), output_names::snapshot(instant.step), {running_}, instant};
}

void Snapshots::write_copies(Instant instant, const Copies& copies) {
  snapshot_writer(instant).write_from_copies(copies);
  add_to_series(output_names::snapshot(instant.step), instant.time);
}

void Snapshots::collect(Instant instant, const Records& records) {
  Records copies;
  for (std::size_t i = 0; i < records.size(); ++i) {
    with_real(equation_.grid().precision, [&]<class Real>(Real) {
      copies.push_back(users_values(
          span_of<Real>(records[i]), shape_of(settings_.cells), equation_.stored.layout.swapped(),
          equation_.fields()[running_.quantities[i].parts.front()].reference));
    });
  }
  write_copies(instant, {copies.begin(), copies.end()});
}

Index Snapshots::next_pass_end(Index step) const {
  return in_tiles_ ? max_steps : times_.next_from(step + 1);
}

Index Snapshots::bytes_from_grid(Index step) const {
  return wanted(step) && !in_tiles_ ? bytes_of_group(running_) : 0;
}

void Snapshots::write_from_grid(LoadedGrid& grid, Instant instant) {
  snapshot_writer(instant).write_from_grid(grid);
  add_to_series(output_names::snapshot(instant.step), instant.time);
}

Index Snapshots::copied_bytes(const Ranks& ranks) const {
  const bool copied = settings_.has_snapshots() && !in_tiles_ && ranks.size() == 1;
  return copied ? bytes_of_group(running_) : 0;
}

WritingTask Snapshots::copy_from_grid(LoadedGrid& grid, Instant instant) {
  const Index bytes = bytes_of_group(running_);
  const std::shared_ptr<std::byte[]> room = allocate_host_pages(bytes);
  const Index each = bytes / std::ssize(running_.quantities);
  Copies copies;
  for (const Quantity& quantity : running_.quantities) {
    std::byte* copy = room.get() + std::ssize(copies) * each;
    with_real(equation_.grid().precision, [&]<class Real>(Real) {
      extract<Real>(grid, quantity, running_.cells, [&](Index first, std::span<const Real> values) {
        parallel_copy(std::as_bytes(values), copy + first * Index{sizeof(Real)});
      });
    });
    copies.emplace_back(copy, each);
  }
  return {bytes, [this, instant, room, copies] { write_copies(instant, copies); }};
}

void Snapshots::write_final(LoadedGrid& grid, Instant instant) {
  if (!settings_.final) {
    return;
  }
  const std::string& name = phases_.present().final_file;
  const FieldWriter writer(*destination_, equation_.grid(), name, {final_}, instant);
  writer.write_from_grid(grid);
  if (phases_.has_checks()) {  // It is an answer, and not just the last of a series.
    writer.describe();
  }
  if (name == output_names::final_field && !running_.quantities.empty() && !wanted(instant.step) &&
      instant.step != kept_step_) {
    add_to_series(name, instant.time);
  }
}

bool Snapshots::continues_snapshot(const std::filesystem::path& file) const {
  return holds_just(file, running_.datasets(equation_.grid()));
}

bool Snapshots::continues_final(const std::filesystem::path& file) const {
  return holds_just(file, final_.datasets(equation_.grid()));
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
                     xdmf_series({running_.datasets(equation_.grid())}, series_));
    entries_listed_ = series_.size();
  }
}

void Snapshots::restore(const checkpoint::Reader& /*file*/) {
  for (const Index step : destination_->folder.steps_of(output_names::snapshot)) {
    series_.push_back({output_names::snapshot(step), equation_.clock.time(step)});
    kept_step_ = step;
  }
  finish();
}

}  // namespace spillway
