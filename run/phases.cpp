#include "run/phases.hpp"

#include <nlohmann/json.hpp>

namespace spillway {
namespace {

// These names are part of the checkpoint's format.
constexpr const char* saved_progress = "iteration";
constexpr const char* saved_phase = "part";
constexpr const char* saved_first_step = "first_step";

}  // namespace

Index Phases::likely_steps() const {
  Index steps = 0;
  for (const Phase& phase : equation_.phases) {
    steps += phase.end.likely_length;
  }
  return steps;
}

bool Phases::checks(Index step) const {
  // A phase's first step is the last of the one before, which a resumed run records again.
  return step == first_step_ ? step > 0 : next_pass_end(step - 1) == step;
}

Index Phases::next_pass_end(Index step) const {
  return has_checks()
             ? std::min(last_step_, first_step_ + present().end.next_check(step - first_step_))
             : last_step_;
}

void Phases::review(Index step, Ranks& ranks) {
  if (has_checks() && ranks.size() > 1) {
    const std::string found = ranks.first_text(ranks.leads() ? equation_.progress() : "");
    if (!ranks.leads()) {
      equation_.restore_progress(found);
    }
  }
  last_step_ = first_step_ + present().end.length(step - first_step_);
}

bool Phases::hands_over(Index step) const {
  return step == last_step_ && number_ + 1 < std::ssize(equation_.phases) &&
         !present().end.shortfall();
}

void Phases::begin_next() {
  ++number_;
  first_step_ = last_step_;
  last_step_ = first_step_ + present().end.length(0);
}

bool Phases::has_progress() const {
  return equation_.phases.size() > 1 || !equation_.progress().empty();
}

void Phases::save(checkpoint::Writer& file) const {
  if (has_progress()) {
    const std::string own = equation_.progress();
    nlohmann::json progress = nlohmann::json::parse(own.empty() ? "{}" : own);
    progress[saved_phase] = number_;
    progress[saved_first_step] = first_step_;
    file.add_text(saved_progress, progress.dump(1));
  }
  for (const SavedValues& saved : equation_.saved_values()) {
    file.add_values(saved.name, saved.values);
  }
}

void Phases::restore(const checkpoint::Reader& file) {
  if (has_progress()) {
    const std::string text = file.text(saved_progress);
    const nlohmann::json progress = nlohmann::json::parse(text);
    number_ = progress.at(saved_phase);
    first_step_ = progress.at(saved_first_step);
    equation_.restore_progress(text);
  }
}

std::vector<std::string> Phases::files_finished_by(const checkpoint::Reader& file) const {
  const int finished =
      has_progress() ? nlohmann::json::parse(file.text(saved_progress)).at(saved_phase).get<int>()
                     : 0;
  std::vector<std::string> names(finished);
  for (int phase = 0; phase < finished; ++phase) {
    names[phase] = equation_.phases.at(phase).final_file;
  }
  return names;
}

}  // namespace spillway
