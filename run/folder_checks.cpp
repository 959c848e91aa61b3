#include "run/folder_checks.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/output/ownership.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;

/// The deck or one of its inputs, if `file` is one.
std::optional<fs::path> as_input(const fs::path& file, const Deck& deck) {
  const auto is_it = [&](const fs::path& input) {
    std::error_code missing;
    return fs::equivalent(file, input, missing);
  };
  if (is_it(deck.file())) {
    return deck.file();
  }
  for (const auto& [key, inputs] : deck.inputs()) {
    // Slices are many, and no run writes them.
    const auto found = inputs.size() <= 2 ? std::ranges::find_if(inputs, is_it) : inputs.end();
    if (found != inputs.end()) {
      return *found;
    }
  }
  return std::nullopt;
}

void check_trace(const fs::path& trace, const Deck& deck, const OutputFolder& folder) {
  check_creatable(trace);
  const fs::path place = fs::weakly_canonical(fs::absolute(trace));
  const fs::path output = fs::weakly_canonical(fs::absolute(folder.path()) / "name").parent_path();
  const std::string name = place.filename();
  if (as_input(trace, deck) || fs::is_directory(place) || place == output ||
      !trace.has_filename() ||
      (place.parent_path() == output &&
       (output_names::is_known(name) || name == output_names::previous))) {
    throw InputError(
        fmt::format("{} is a folder, an input or another output; give a name of its own, such as "
                    "\"trace.json\"",
                    trace.string()));
  }
  for (const fs::path& file : {trace, pending_path(trace)}) {
    if (fs::is_symlink(file) || (fs::exists(file) && !is_own_trace(file))) {
      throw InputError(
          fmt::format("{} exists, and is not a timeline that Spillway wrote; give another name, or "
                      "move it away",
                      file.string()));
    }
  }
}

std::string describe_foreign(const fs::path& file) {
  if (fs::is_directory(file)) {
    return fmt::format("{} is a folder, but the run writes a file of that name; move it",
                       file.string());
  }
  if (output_names::step_in(file.filename(), output_names::checkpoint) &&
      fs::is_regular_file(file)) {
    try {
      const Index step = checkpoint::Reader(file).step();
      return fmt::format("{} holds step {}; rename it {}, or move it away", file.string(), step,
                         output_names::checkpoint(step));
    } catch (const std::runtime_error&) {
      // It is no checkpoint at all.
    }
  }
  return fmt::format(
      "the run would replace {}, which Spillway did not write, or which is damaged or open in "
      "another program; move it away, or choose another folder",
      file.string());
}

}  // namespace

void check_destinations(const Deck& deck, const RunSettings& run, const Ranks& ranks,
                        OutputFolder& folder) {
  const DeckValue root = deck.root();
  if (const auto& scratch = run.overrides.scratch) {
    root["run"]["scratch"].blame([&] { check_creatable(*scratch / "file"); });
  }
  if (!ranks.leads()) {
    return;
  }
  root["output"]["directory"].blame([&] { folder.hold(); });
  if (run.trace) {
    root["run"]["trace"].blame([&] { check_trace(*run.trace, deck, folder); });
  }
}

std::vector<std::string> obstacles(const Deck& deck, const OutputFolder& folder,
                                   const NameTest& writes, Succession succession) {
  const DeckValue key = deck.root()["output"]["directory"];
  std::vector<std::string> found;
  const auto note_input = [&](const fs::path& file) {
    const std::optional<fs::path> input = as_input(file, deck);
    if (input) {
      found.push_back(key.message(fmt::format(
          "the run would replace its own input {}; choose another folder, or move the file",
          input->string())));
    }
    return input.has_value();
  };
  std::ranges::for_each(folder.own_files(), note_input);

  const std::vector<Index> steps = folder.steps_of(output_names::checkpoint);
  for (const fs::path& file : folder.foreign_files()) {
    const std::string name = final_name_of(file.filename());
    // Starting afresh is not what a user who put a checkpoint here has asked for.
    const bool meant_to_resume =
        succession.resume && steps.empty() && output_names::step_in(name, output_names::checkpoint);
    if ((writes(name) || meant_to_resume) && !note_input(file)) {
      found.push_back(key.message(describe_foreign(file)));
    }
  }
  if (!steps.empty() && !succession.resume && !succession.overwrite && !folder.finished()) {
    found.push_back(key.message(fmt::format(
        "{} is the checkpoint of a run that has not finished; give --resume to continue it or "
        "--overwrite to start afresh, or choose another folder",
        (folder / output_names::checkpoint(steps.back())).string())));
  }
  return found;
}

std::vector<std::string> obstacles(const Problem& problem, const OutputFolder& folder,
                                   Succession succession) {
  return obstacles(problem.deck, folder, std::bind_front(&Problem::writes, &problem), succession);
}

bool has_room_to_preserve(const Problem& problem, const OutputFolder& folder,
                          const NameTest& continued) {
  return problem.disk_bytes() <=
         static_cast<double>(folder.free_bytes() - folder.preserved_bytes(continued));
}

std::optional<std::string> crowding(const Problem& problem, const OutputFolder& folder,
                                    const NameTest& continued) {
  // The checkpoint of a run that is extended can give its results again.
  if ((continued && folder.finished()) || has_room_to_preserve(problem, folder, continued)) {
    return std::nullopt;
  }
  const Index kept = folder.preserved_bytes(continued);
  return problem.deck.root()["output"]["directory"].message(fmt::format(
      "the output needs {} of disk, but only {} is free beside the {} of earlier results in {}, "
      "which are kept until this run is done; move them away, or give --overwrite to delete them "
      "at the start",
      format_bytes(problem.disk_bytes()), format_bytes(folder.free_bytes() - kept),
      format_bytes(kept), folder.path().string()));
}

}  // namespace spillway
