#include "run/survey/ledger.hpp"

#include <fmt/format.h>

namespace spillway {
namespace {

namespace fs = std::filesystem;

void check_shots(const Survey& survey, const BatchRecord& record) {
  if (record.turns.end > survey.count() ||
      !std::ranges::equal(
          record.shots, std::span(survey.order).subspan(record.turns.begin, record.turns.size()))) {
    throw checkpoint::Damage("it has the shots in another order");
  }
}

}  // namespace

Ledger::Files Ledger::files_in(const fs::path& folder) {
  Files files = OutputFolder(folder).own_files();
  std::erase_if(files, [&](const fs::path& file) {
    const std::string name = file.filename();
    return file != folder / name ||
           !(output_names::shots_in(name) || output_names::step_in(name, output_names::checkpoint));
  });
  return files;
}

Ledger::Files Ledger::sound_files(const Problem& problem, const Identity& identity,
                                  const Listener& warn) {
  const fs::path& folder = problem.output.directory;
  Files files = files_in(folder);
  for (const fs::path& part : problem.run.part ? Files{} : OutputFolder(folder).parts()) {
    std::ranges::copy(files_in(part), std::back_inserter(files));
  }
  std::erase_if(files, [&](const fs::path& path) {
    try {
      const checkpoint::Reader file(path);
      identity.check_unchanged(problem.deck, file, path);
      if (!output_names::shots_in(path.filename())) {
        check_shots(*problem.equation->survey, BatchRecord::read(file));
      }
      for (const std::string& name : file.array_names()) {
        file.verify(name);
      }
      return false;
    } catch (const checkpoint::Damage& damage) {
      warn(fmt::format("passing over {}, which is damaged: {}; its shots are run again",
                       path.string(), damage.what()));
      return true;
    }
  });
  return files;
}

Ledger::Ledger(const Problem& problem, const Identity& identity, const Files& files)
    : survey_(*problem.equation->survey), sums_(problem, identity), done_(survey_.count()) {
  std::vector<Entry> entries;
  for (const fs::path& file : files) {
    if (const std::optional<Range> turns = output_names::shots_in(file.filename())) {
      sums_.add(*turns, file);
    } else {
      entries.push_back({BatchRecord::read(checkpoint::Reader(file)), file});
    }
  }
  for (Entry& entry : entries) {
    if (!entry.is_finished) {
      begun_.push_back(std::move(entry));
    } else if (!survey_.gradient || sums_.covers(entry.turns)) {
      std::fill(done_.begin() + entry.turns.begin, done_.begin() + entry.turns.end, true);
      finished_.push_back(std::move(entry));
    }
  }
  std::ranges::sort(finished_, {}, [](const Entry& entry) { return entry.turns.begin; });
  std::ranges::sort(begun_, {}, [](const Entry& entry) {
    return -entry.standing.unrecorded - entry.standing.reversed;
  });
}

std::vector<Ledger::Task> Ledger::tasks(Range turns, Index together) const {
  std::vector<Task> found;
  std::vector<bool> taken = done_;
  for (const Entry& entry : begun_) {
    const auto first = taken.begin() + entry.turns.begin;
    const auto last = taken.begin() + entry.turns.end;
    if (entry.turns.clipped(turns) == entry.turns && entry.turns.size() <= together &&
        std::find(first, last, true) == last) {
      std::fill(first, last, true);
      found.push_back(
          {entry.turns, entry.file,
           entry.turns.size() * (entry.standing.unrecorded - 1 + entry.standing.reversed)});
    }
  }
  for (Range run{turns.begin, turns.begin}; run.end < turns.end;) {
    run = {run.end, run.end + 1};
    if (taken[run.begin]) {
      continue;
    }
    while (run.end < turns.end && !taken[run.end] &&
           survey_.in_turn(run.end).family == survey_.in_turn(run.begin).family) {
      ++run.end;
    }
    // Batches of one size can use the same arrays.
    const Index size = ceil_div(run.size(), ceil_div(run.size(), together));
    for (Index first = run.begin; first < run.end; first += size) {
      found.push_back({run.clipped({first, first + size})});
    }
  }
  std::ranges::sort(found, {}, [](const Task& task) { return task.turns.begin; });
  return found;
}

Index Ledger::steps_done(Range turns) const {
  Index steps = counted_steps(survey_) * shots_done(turns);
  for (const Task& task : tasks(turns, survey_.count())) {
    steps += task.steps_done;
  }
  return steps;
}

}  // namespace spillway
