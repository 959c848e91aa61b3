#include "run/resumption.hpp"

#include <fmt/format.h>

#include "io/output/ownership.hpp"

namespace spillway {
namespace {

/// A run that is extended too far for float32 goes on in float64.
void read_widening(const checkpoint::Reader& file, const SavedField& saved, Range planes,
                   std::byte* data) {
  checkpoint::Shape shape = saved.shape;
  if (file.shape_of(saved.name).value_bytes >= shape.value_bytes) {
    file.read(saved.name, shape, planes, data);
    return;
  }
  shape.value_bytes = sizeof(float);
  std::vector<float> plane(shape.rows * shape.pitch);
  for (Index z = planes.begin; z < planes.end; ++z) {
    file.read(saved.name, shape, {z, z + 1}, reinterpret_cast<std::byte*>(plane.data()));
    std::ranges::copy(plane,
                      reinterpret_cast<double*>(data) + (z - planes.begin) * std::ssize(plane));
  }
}

}  // namespace

Resumption::Resumption(Problem& problem, const Identity& identity, const OutputFolder& folder,
                       Listener warn)
    : problem_(problem),
      identity_(identity),
      folder_(folder),
      warn_(std::move(warn)),
      steps_(problem.ranks.from_lead(folder.steps_of(output_names::checkpoint))) {
  open_newest();
}

void Resumption::open_newest() {
  while (!proves_sound([&] {
    file_.emplace(path());
    if (problem_.ranks.leads()) {
      check_continues();
    }
  })) {
  }
}

void Resumption::check_continues() const {
  const Index step = file_->step();
  const DeckValue deck = problem_.deck.root();
  identity_.check_unchanged(problem_.deck, *file_, path());
  const Clock& clock = problem_.clock();
  if (step > clock.last_whole_step() && !clock.counts_iterations) {
    deck["time"][deck["time"]["end"] ? "end" : "steps"].refuse(fmt::format(
        "the run ends before {}, which is at step {}, t = {} s; give a later end, choose another "
        "output.directory, or leave out --resume and give --overwrite to start afresh",
        path().string(), step, static_cast<double>(step) * clock.dt));
  }
  if (problem_.probes && !problem_.probes->continues(*file_)) {
    deck["receivers"]["segy"].refuse(
        fmt::format("cannot resume, because {} has its samples another number of steps apart; set "
                    "this key as it was",
                    path().string()));
  }
  check_snapshots_continue();
  check_phases_continue();
}

/// A phase that has ended is not solved again, so its file cannot be written in another way.
void Resumption::check_phases_continue() const {
  const DeckValue output = problem_.deck.root()["output"];
  for (const std::string& name : problem_.phases.files_finished_by(file())) {
    const std::filesystem::path field = folder_ / name;
    const bool written = is_own_output(field) && !std::filesystem::is_empty(field);
    if (problem_.output.final && !written) {
      output["final"].refuse(fmt::format(
          "cannot resume, because {} is missing, and its axis was finished before the checkpoint; "
          "put that file back, set this key to false, or start afresh with --overwrite",
          field.string()));
    }
    if (!problem_.output.final && written) {
      output["final"].refuse(
          fmt::format("cannot resume, because {} is written already, and later axes would lack "
                      "theirs; set this key to true, or move that file away",
                      field.string()));
    }
    if (written && !problem_.snapshots.continues_final(field)) {
      output.refuse(
          fmt::format("cannot resume, because output.fields, output.crop, output.slice and "
                      "output.stride select other values than {} holds; set them as they were, or "
                      "start afresh with --overwrite",
                      field.string()));
    }
  }
}

NameTest Resumption::continued_files() const {
  return [last = file().step(),
          finals = problem_.phases.files_finished_by(file())](const std::string& name) {
    const auto is_of = [&](const std::string& final_file) {
      return name == final_file || name == output_names::description_of(final_file);
    };
    return output_names::step_in(name).value_or(last + 1) <= last ||
           std::ranges::any_of(finals, is_of);
  };
}

void Resumption::check_snapshots_continue() const {
  const std::vector<Index> steps = folder_.steps_of(output_names::snapshot);
  if (steps.empty() || steps.front() > file().step()) {
    return;
  }
  const std::filesystem::path first = folder_ / output_names::snapshot(steps.front());
  if (!problem_.snapshots.continues_snapshot(first)) {
    problem_.deck.root().refuse(fmt::format(
        "cannot resume, because output.fields, output.crop, output.slice and output.stride select "
        "other values than {} holds; set them as they were, or move the snapshots away",
        first.string()));
  }
}

bool Resumption::proves_sound(const std::function<void()>& work) {
  std::string damage;
  try {
    work();
  } catch (const checkpoint::Damage& found) {
    damage = found.what();
  }
  damage = problem_.ranks.first_text(damage);
  if (damage.empty()) {
    return true;
  }
  warn_(fmt::format("passing over {}, which is damaged: {}", path().string(), damage));
  file_.reset();
  steps_.pop_back();
  if (steps_.empty()) {
    problem_.deck.root()["output"]["directory"].refuse(
        fmt::format("every checkpoint in {} is damaged; restore one from a backup, or leave out "
                    "--resume and give --overwrite to start afresh",
                    folder_.path().string()));
  }
  return false;
}

void Resumption::read_state(LoadedGrid& grid) const {
  std::vector<std::string> unread = file_->array_names();
  for (const SavedField& saved : saved_fields(*problem_.equation)) {
    if (std::erase(unread, saved.name) == 0 &&
        problem_.equation->fields()[saved.field].may_be_unsaved) {
      grid.engine().clear(grid.array_of(saved.field));
      continue;
    }
    grid.engine().load(grid.array_of(saved.field), [&](Range planes, std::byte* data) {
      read_widening(*file_, saved, planes.within(saved.planes), data);
    });
  }
  problem_.phases.restore(*file_);
  // Records are restored after the folder has been cleared, when it is too late to go back.
  if (problem_.ranks.leads()) {
    for (const std::string& name : unread) {
      file_->verify(name);
    }
    problem_.equation->restore_values(*file_);
  }
}

void Resumption::load(LoadedGrid& grid) {
  while (!proves_sound([&] { read_state(grid); })) {
    open_newest();
  }
  problem_.phases.present().prepare(grid.store(), file_->step() - problem_.phases.first_step());
}

}  // namespace spillway
