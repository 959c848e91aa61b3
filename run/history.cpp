#include "run/history.hpp"

#include <cmath>

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "run/blow_up.hpp"
#include "solvers/scheme/stages.hpp"

namespace spillway {
namespace {

/// A row costs about as much as a step or two, which only a large grid notices.
Index default_interval(const Equation& equation) {
  return ceil_div(equation.grid().cells() < Index{1} << 22 ? 10 : 100, equation.turns_in(1));
}

constexpr const char* saved_history = "history";

/// The interval doubles with the step count, after this many rows at each.
constexpr Index rows_before_thinning = 500;

/// The range, mean and rms of each main field's stored values.
void add_usual_columns(Equation& equation) {
  std::vector<Stage> measurements;
  std::vector<double> references;
  for (const FieldId id : equation.shown_fields(true)) {
    if (const FieldSpec& field = equation.fields()[id]; field.lifetime == Lifetime::state) {
      measurements.push_back(moments_stage(equation, id));
      references.push_back(field.reference);
      for (const char* column : {"min", "max", "mean", "rms"}) {
        equation.history_columns.push_back(field.name + "_" + column);
      }
    }
  }
  const auto row =
      [references, cells = static_cast<double>(equation.grid().cells())](const Readings& readings) {
        std::vector<double> values;
        for (std::size_t i = 0; i < references.size(); ++i) {
          const Totals totals = readings.totals(i);
          const double level = references[i];
          const double rise = totals.sums[0] / cells;
          const double square = level * (level + 2 * rise) + totals.sums[1] / cells;
          values.insert(values.end(), {level + totals.min, level + totals.max, level + rise,
                                       std::sqrt(std::max(square, 0.0))});
        }
        return values;
      };
  for (Phase& phase : equation.phases) {
    phase.measurements = measurements;
    phase.row = row;
  }
}

}  // namespace

History::History(Equation& equation, const Phases& phases, Range owned, std::optional<Index> every)
    : equation_(equation),
      phases_(phases),
      interval_(every.value_or(default_interval(equation))),
      thins_(!every) {
  if (equation.history_columns.empty()) {
    add_usual_columns(equation);
  }
  for (const Phase& phase : equation.phases) {
    std::vector<RecordStage>& own = stages_.emplace_back();
    for (const Stage& stage : phase.measurements) {
      own.push_back({stage, stage.planes.clipped(owned).size() * stage.record_plane_bytes});
    }
  }
}

bool History::is_handover(Index step) const {
  return step > 0 && step == phases_.first_step() && !phases_.has_checks();
}

bool History::due(Index step) const {
  if (phases_.has_checks()) {
    return phases_.checks(step);
  }
  const Index interval = thins_ ? thinned(interval_, step, rows_before_thinning) : interval_;
  return (step % interval == 0 || step == phases_.last_step()) && !is_handover(step);
}

Index History::most_due(Index steps) const {
  const bool has_checks_alone = std::ranges::all_of(
      equation_.phases, [](const Phase& phase) { return static_cast<bool>(phase.end.next_check); });
  // A check ends its pass, and a resumed run may begin with one.
  return has_checks_alone ? 2 : std::min(steps, ceil_div(steps, interval_) + 1);
}

double History::saved_bytes(Index step) const {
  constexpr Index most_thinned_rows = 40 * rows_before_thinning;
  constexpr double bytes_per_column = 24;
  const Index rows = std::min(step, ceil_div(step, interval_) + 1);
  return static_cast<double>(thins_ ? std::min(rows, most_thinned_rows) : rows) * bytes_per_column *
         static_cast<double>(equation_.history_columns.size() + 2);
}

void History::start(const Destination& destination) {
  file_.emplace(destination.folder / output_names::history, O_RDWR | O_CREAT | O_TRUNC);
  file_->append(fmt::format("step,time,{}\n", fmt::join(equation_.history_columns, ",")));
}

void History::collect(Instant instant, const Records& records) {
  for (std::size_t i = 0; i < equation_.blow_up.fields.size(); ++i) {
    const Readings readings{0, records};
    if (const Totals totals = readings.totals(i); totals.has_outliers()) {
      const Triple<double> place = outliers_middle(equation_.stored, span_of<Totals>(records[i]));
      const double limit = std::min(equation_.blow_up.limit(instant.step), largest_moment);
      throw BlowUp(equation_.fields()[equation_.blow_up.fields[i]].name, instant,
                   place_text(equation_.grid(), place),
                   std::isfinite(totals.sums[0]) ? std::optional(limit) : std::nullopt);
    }
  }
  const std::vector<double> row =
      phases_.present().row({instant.step - phases_.first_step(), records});
  if (!std::all_of(row.begin(), row.end(), [](double value) { return std::isfinite(value); })) {
    throw BlowUp(equation_.main_field().name, instant);
  }
  file_->append(fmt::format("{},{},{}\n", instant.step, instant.time, fmt::join(row, ",")));
  last_row_step_ = instant.step;
}

/// A user who clears the folder to make room takes the open file's name too.
void History::finish() {
  file_->sync();
  if (!file_->still_named()) {
    write_whole_file(file_->path(), file_->appended());
  }
}

void History::save(checkpoint::Writer& file, Index step) const {
  std::string text = file_->appended();
  if (last_row_step_ == step && !is_handover(step)) {
    text.resize(text.rfind('\n', text.size() - 2) + 1);
  }
  file.add_text(saved_history, text);
}

void History::restore(const checkpoint::Reader& file) {
  const std::string text = file.text(saved_history);
  file_->append(std::string_view(text).substr(text.find('\n') + 1));
}

}  // namespace spillway
