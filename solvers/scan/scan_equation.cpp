#include "solvers/scan/scan_equation.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "solvers/cells.hpp"

namespace spillway::scan {
namespace {

// These names are part of the checkpoint's format.
constexpr const char* saved_axes = "axes";
constexpr const char* saved_check = "scheduled";
constexpr const char* saved_column = "column";

/// The kinds of the pores. They are those of the solve, unless the deck calls other labels solid.
multigrid::Kinds pore_kinds(const Settings& settings, const multigrid::Kinds& solved) {
  multigrid::Kinds kinds;
  bool differs = false;
  for (std::size_t label = 0; label < solved.size(); ++label) {
    const int kind = settings.is_solid[label] ? multigrid::no_kind : 0;
    kinds.push_back(settings.is_outside[label] ? outside_kind : kind);
    differs =
        differs || (kinds[label] == multigrid::no_kind) != (solved[label] == multigrid::no_kind);
  }
  return differs && std::ranges::count(kinds, multigrid::no_kind) > 0 ? kinds : solved;
}

}  // namespace

ScanEquation::ScanEquation(const StoredGrid& stored_grid, Settings settings, Property property,
                           multigrid::Kinds kinds, Index interval)
    : Equation(stored_grid, Clock::counting(std::max(settings.max_iterations, interval) *
                                            std::ssize(settings.axes))),
      settings_(std::move(settings)),
      kinds_(std::move(kinds)),
      property_(std::move(property)) {
  overview.errors = {{"iteration", settings_.tolerance, "of the " + property_.name + ", at most"}};
  add_materials(*this, settings_.image);
  for (std::size_t label = 0; label < kinds_.size(); ++label) {
    model.is_void.push_back(kinds_[label] == multigrid::no_kind);
    kinds_[label] = settings_.is_outside[label] ? outside_kind : kinds_[label];
  }
  if (multigrid::Kinds pores = pore_kinds(settings_, kinds_); pores != kinds_) {
    pore_kinds_ = std::move(pores);
    lead_bytes = multigrid::Aggregates::likely_bytes(
        multigrid::Aggregates::likely_count(settings_.image.labels.values(), *pore_kinds_),
        *pore_kinds_);
  }
  phases.clear();
  history_columns = {"axis", property_.key, "flux_imbalance", "change"};
  adjustable_keys = {settings_.section["max_iterations"].key()};
  if (!settings_.all_axes) {  // Finished axes could not be taken further.
    adjustable_keys.push_back(settings_.section["tolerance"].key());
  }
}

Phase& ScanEquation::add_phase(int axis, Index likely_length,
                               std::function<Found(const Readings&)> read) {
  const Check& check = solved_[axis].check;
  Phase& phase = phases.emplace_back();
  phase.end = {[this, axis](Index done) {
                 return answered(axis) ? done : schedule().last(done, settings_.max_iterations);
               },
               std::min(likely_length, settings_.max_iterations),
               [this](Index done) { return schedule().next(done); },
               [this, axis] { return shortfall(axis); },
               [axis, &check] {
                 return check.iteration == 0
                            ? ""
                            : fmt::format("along {}: {:.6g}, balanced to {:.1e}", axis_names[axis],
                                          check.answer, check.imbalance);
               }};
  phase.row = [this, axis, &check, read = std::move(read)](const Readings& readings) {
    if (readings.steps_done > check.iteration) {
      observe(axis, readings.steps_done, read(readings));
    }
    // A resumed run records its first step again, even if that ended the axis before.
    return row_of(*std::find_if(settings_.axes.rbegin(), settings_.axes.rend(),
                                [&](int along) { return solved_[along].check.iteration > 0; }));
  };
  if (settings_.all_axes) {
    phase.final_file = output_names::final_along(axis);
    phase.title = fmt::format(", driven along {},", axis_names[axis]);
  }
  return phase;
}

void ScanEquation::examine(FieldStore& store) {
  aggregates_ = multigrid::Aggregates(stored, kinds_, store, *model.labels);
  const multigrid::Aggregates pores =
      pore_kinds_ ? multigrid::Aggregates(stored, *pore_kinds_, store, *model.labels)
                  : multigrid::Aggregates();
  sample_ = examine_sample(settings_, stored.layout, aggregates_, pore_kinds_ ? pores : aggregates_,
                           store.ranks());
  for (const int axis : settings_.axes) {
    check_outline(axis);
  }
}

void ScanEquation::check_outline(int axis) const {
  const Sample::Along& along = sample_.along[axis];
  const DeckValue key = settings_.section["axis"];
  const std::string fault =
      fmt::format("along {}, the sample's narrowest cross-section is {} of its widest",
                  axis_names[axis], along.evenness > 0 ? format_percent(along.evenness) : "0%");
  constexpr const char* cure =
      "solve along the plug's own axis, and cut off any blank ends with image.crop";
  if (std::ranges::none_of(settings_.axes,
                           [&](int one) { return sample_.along[one].is_measurable(); })) {
    key.refuse(fmt::format("{}, so its outline would decide the answer; {}", fault, cure));
  }
  if (!along.is_measurable()) {
    key.warn(fmt::format("{}, so that axis is left out; {}", fault, cure));
  } else if (along.evenness < 0.9) {
    key.warn(fmt::format("{}, and the answer is for the mean one; {}", fault, cure));
  }
}

multigrid::Clusters ScanEquation::clusters_along(int axis) const {
  return {aggregates_, stored.layout.from_user(settings_.periodic_along(axis)), outside_kind};
}

void ScanEquation::observe(int axis, Index iteration, const Found& found) {
  const double filled = sample_.fraction(grid().cells());
  const auto [least, most] = std::ranges::minmax(found.sections);
  const double spread = std::max(most, found.answer) - std::min(least, found.answer);
  const double scale = std::max(std::abs(found.answer), std::numeric_limits<double>::min());
  Check check{iteration, found.answer * filled, std::min(spread / scale, 1e30)};
  const Triple<double> column = scaled<double>(found.column, filled);
  double drift = 0;
  for (int other = 0; other < 3 && settings_.has_tensor(); ++other) {
    drift =
        std::max(drift, other == axis ? 0 : std::abs(column[other] - solved_[axis].column[other]));
  }
  check.follow(solved_[axis].check, scale * filled, drift);
  solved_[axis] = {check, column};
}

std::vector<double> ScanEquation::row_of(int axis) const {
  const Check& check = solved_[axis].check;
  return {static_cast<double>(axis), check.answer, check.imbalance, check.change};
}

bool ScanEquation::answered(int axis) const {
  return is_skipped(axis) || property_.is_found(solved_[axis].check);
}

std::optional<std::string> ScanEquation::shortfall(int axis) const {
  if (answered(axis)) {
    return std::nullopt;
  }
  const Check& check = solved_[axis].check;
  return fmt::format(
      "not converged along {0} after {1} iterations: the {2} is about {3:.6g}{4}, with the flux "
      "balanced to {5:.2g} and a last change of {6:.2g}, against a tolerance of {7}; "
      "{8}{9}raise {10}.max_iterations or {10}.tolerance",
      axis_names[axis], check.iteration, property_.words, check.answer, property_.unit,
      check.imbalance, check.change, settings_.tolerance,
      axis != settings_.axes.back() ? "later axes were not tried; " : "",
      grid().precision == Precision::float32 ? R"(set grid.precision = "float64", or )" : "",
      settings_.section.key());
}

std::string ScanEquation::progress() const {
  nlohmann::json json;
  for (const Solved& solved : solved_) {
    json[saved_axes].push_back({{saved_check, solved.check}, {saved_column, solved.column}});
  }
  save_method(json);
  return json.dump();
}

void ScanEquation::restore_progress(const std::string& json) {
  const nlohmann::json saved = nlohmann::json::parse(json);
  for (int axis = 0; axis < 3; ++axis) {
    const nlohmann::json& own = saved.at(saved_axes).at(axis);
    solved_[axis] = {own.at(saved_check), own.value(saved_column, Triple<double>{})};
  }
  restore_method(saved);
}

std::optional<Answer> ScanEquation::answer() const {
  return answer_of(property_, settings_, sample_, solved_);
}

std::vector<double> sections_of(const std::vector<std::byte>& line_sums, const Layout& layout,
                                int along, double factor) {
  const Index lines = along == 0 ? layout.nx : layout.ny;
  const std::span sums = span_of<double>(line_sums);
  std::vector<double> sections(along == 2 ? layout.nz : lines);
  for (Index item = 0; item < std::ssize(sums); ++item) {
    sections[along == 2 ? item / lines : item % lines] += sums[item];
  }
  std::ranges::transform(sections, sections.begin(), [factor](double sum) { return factor * sum; });
  return sections;
}

}  // namespace spillway::scan
