#include "run/checkpointer.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace spillway {

Checkpointer::Checkpointer(const Problem& problem, const Identity& identity,
                           const Destination& destination, Timeline& timeline, Index step)
    : problem_(problem),
      identity_(identity),
      destination_(destination),
      timeline_(timeline),
      step_(step),
      written_at_(timeline.now()) {}

Checkpointer::~Checkpointer() {
  if (std::error_code left; spare_ && destination_.folder.claim_stands()) {
    std::filesystem::remove(spare_->path, left);  // Or else the next run does.
  }
}

Index Checkpointer::next_pass_end(Index step) const {
  const CheckpointSettings& settings = problem_.checkpoint;
  const Index last = problem_.phases.last_whole_step();
  return std::min(settings.every ? round_up(step + 1, *settings.every) : max_steps,
                  settings.final && step < last ? last : max_steps);
}

bool Checkpointer::due(Index step) const {
  const CheckpointSettings& settings = problem_.checkpoint;
  if (step == problem_.phases.last_whole_step() && settings.final) {
    return true;
  }
  const bool overdue =
      settings.wall_interval &&
      problem_.ranks.most(timeline_.now() - written_at_) >= *settings.wall_interval;
  return step < problem_.phases.last_step() &&
         (overdue || (settings.every && step % *settings.every == 0));
}

void Checkpointer::write(LoadedGrid& grid, Index step) {
  if (step == step_) {
    return;
  }
  const OutputFolder& folder = destination_.folder;
  const std::filesystem::path path = folder / output_names::checkpoint(step);
  const double begin = timeline_.now();
  timeline_.time(Activity::output, [&] { write_file(grid, step, path); });
  if (problem_.ranks.leads()) {
    written_ = {static_cast<double>(std::filesystem::file_size(path)), timeline_.now() - begin};
    for (const Index older : folder.steps_of(output_names::checkpoint)) {
      if (older < step_) {
        retire(older);
      }
    }
  }
  step_ = step;
  written_at_ = timeline_.now();
}

void Checkpointer::retire(Index step) {
  namespace fs = std::filesystem;
  constexpr Index worth_keeping = Index{1} << 20;
  const fs::path path = destination_.folder / output_names::checkpoint(step);
  const auto traces = traces_.extract(step);
  // A second link is a user's backup, which must not change.
  if (traces && traces.mapped().shape.file_bytes() >= worth_keeping && !spare_ &&
      !fs::is_symlink(path) && fs::hard_link_count(path) == 1) {
    fs::rename(path, pending_path(path));
    spare_ = {pending_path(path), traces.mapped()};
  } else {
    fs::remove(path);
  }
}

/// Finding this out by writing could take minutes, and would fill a disk that others use.
void Checkpointer::check_room(Index step, const std::filesystem::path& path) const {
  const auto free =
      static_cast<double>(std::filesystem::space(destination_.folder.path()).available +
                          (spare_ ? std::filesystem::file_size(spare_->path) : 0));
  if (const double bytes = problem_.checkpoint_bytes(step); bytes > free) {
    throw RunError(fmt::format("cannot write {}: it needs {}, and the disk has {} free",
                               path.string(), format_bytes(bytes), format_bytes(free)));
  }
}

void Checkpointer::write_file(LoadedGrid& grid, Index step, const std::filesystem::path& path) {
  const std::vector<SavedField> arrays = saved_fields(*problem_.equation);
  std::optional<checkpoint::Writer> file;
  std::vector<checkpoint::Place> places;
  std::optional<checkpoint::Place> traces;
  Index samples_kept = 0;
  if (problem_.ranks.leads()) {
    if (spare_ && !std::filesystem::exists(spare_->path)) {
      spare_.reset();
    }
    check_room(step, path);
    file.emplace(path, Instant{step, problem_.clock().time(step)}, destination_.provenance,
                 problem_.equation->stored.layout.swapped());
    // First, so that they lie at the same place in every checkpoint. A steady solve has none yet.
    if (problem_.probes && !problem_.clock().counts_iterations) {
      traces = problem_.probes->reserve_traces(*file, step);
    }
    identity_.save(*file);
    problem_.phases.save(*file);
    for (const Recorder* recorder : problem_.recorders) {
      recorder->save(*file, step);
    }
    for (const SavedField& saved : arrays) {
      places.push_back(file->reserve(saved.name, saved.shape));
    }
    file->finish_layout();
    if (spare_) {
      samples_kept = file->reuse(*spare_, *traces);
      spare_.reset();
    }
  }
  places = problem_.ranks.from_lead(places);

  checkpoint::PlaneWriter contents(path);
  if (traces) {
    problem_.probes->save_traces(contents, *traces, samples_kept);
    traces_.emplace(step, *traces);
  }
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const Range all = arrays[i].planes;
    grid.engine().inspect(grid.array_of(arrays[i].field), all,
                          [&](Range planes, const std::byte* data) {
                            contents.write(places[i], planes.within(all), data);
                          });
  }
  contents.finish();
  problem_.ranks.meet();
  if (file) {
    file->commit();
  }
}

}  // namespace spillway
