#include "run/trace_sampler.hpp"

#include <nlohmann/json.hpp>

#include "core/lagrange.hpp"
#include "run/sections/field_names.hpp"

namespace spillway {
namespace {

constexpr const char* saved_recent = "recent_traces";

}  // namespace

TraceSampler::TraceSampler(Equation& equation, Range owned, const DeckValue& section)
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
}

bool TraceSampler::due(Index step) const {
  const Index next_sample = round_up(step, receivers_.every);
  return next_sample - step < steps_in_a_sample_ && is_sample(next_sample);
}

Index TraceSampler::most_due(Index steps) const {
  return std::min(steps, steps_in_a_sample_ * ceil_div(steps, receivers_.every));
}

void TraceSampler::bring_back(Index step, std::vector<double>& values) {
  if (steps_in_a_sample_ == 1) {
    return;
  }
  recent_.erase(recent_.begin(), recent_.upper_bound(step - steps_in_a_sample_));
  recent_[step] = values;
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

std::size_t TraceSampler::loudest_field(const std::vector<double>& peaks) const {
  std::size_t loudest = 0;
  for (std::size_t field = 1; field < specs_.size(); ++field) {
    if (peaks[field] > peaks[loudest] &&
        (specs_[field].unit == specs_[loudest].unit || peaks[loudest] == 0)) {
      loudest = field;
    }
  }
  return loudest;
}

std::string TraceSampler::segy_name(const std::string& dataset) const {
  return output_names::gather_segy(datasets_.size() > 1 ? dataset : "");
}

void TraceSampler::save(checkpoint::Writer& file, Index step) const {
  if (steps_in_a_sample_ > 1) {
    file.add_text(saved_recent,
                  nlohmann::json(std::map(recent_.begin(), recent_.lower_bound(step))).dump());
  }
}

void TraceSampler::restore(const checkpoint::Reader& file) {
  if (steps_in_a_sample_ > 1) {
    nlohmann::json::parse(file.text(saved_recent)).get_to(recent_);
  }
}

}  // namespace spillway
