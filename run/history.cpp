#include "run/history.hpp"

#include <cmath>

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace spillway {
namespace {

/// A row costs about as much as a step or two, which only a large grid notices.
Index default_interval(const Grid& grid) {
  return grid.cells() < Index{1} << 22 ? 10 : 100;
}

constexpr const char* saved_history = "history";

/// The interval doubles with the step count, after this many rows at each.
constexpr Index rows_before_thinning = 500;

}  // namespace

History::History(Equation& equation, Range owned, std::optional<Index> every)
    : equation_(equation),
      own_(equation.info().interior()[2].positions_in(owned)),
      interval_(every.value_or(default_interval(equation.info().grid))),
      thins_(!every) {}

bool History::due(Index step) const {
  if (const Iteration* iteration = equation_.iteration()) {
    return iteration->checks(step);
  }
  const Index interval = thins_ ? thinned(interval_, step, rows_before_thinning) : interval_;
  return step % interval == 0 || step == equation_.info().clock.steps;
}

Index History::most_due(Index steps) const {
  if (Iteration* iteration = equation_.iteration()) {
    return iteration->monitor().most_due(steps);
  }
  return std::min(steps, ceil_div(steps, interval_) + 1);
}

double History::saved_bytes(Index step) const {
  constexpr Index most_thinned_rows = 40 * rows_before_thinning;
  constexpr double bytes_per_column = 24;
  const Index rows = std::min(step, ceil_div(step, interval_) + 1);
  return static_cast<double>(thins_ ? std::min(rows, most_thinned_rows) : rows) * bytes_per_column *
         static_cast<double>(equation_.info().history_columns.size() + 2);
}

void History::enqueue(ArrayId field, Range planes, Index offset, KernelQueue& queue) const {
  const Strided along_z = equation_.info().interior()[2];
  const Range here = along_z.positions_in(planes);
  if (here.empty()) {
    return;
  }
  equation_.tally(field, {along_z.at(here.begin), along_z.at(here.end)},
                  queue.record<Totals>(offset, here.within(own_, bands())), queue);
}

void History::start(const Destination& destination) {
  file_.emplace(destination.folder / output_names::history, O_RDWR | O_CREAT | O_TRUNC);
  file_->append(fmt::format("step,time,{}\n", fmt::join(equation_.info().history_columns, ",")));
}

void History::collect(Instant instant, std::span<const std::byte> record) {
  Totals whole;
  for (const Totals& band : span_of<Totals>(record)) {
    whole.merge(band);
  }
  if (Iteration* iteration = equation_.iteration()) {
    iteration->judge(instant.step, whole);
  }
  const std::vector<double> row = equation_.history_row(whole);
  if (!std::all_of(row.begin(), row.end(), [](double value) { return std::isfinite(value); })) {
    report_divergence(equation_.info(), instant);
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
  if (last_row_step_ == step) {
    text.resize(text.rfind('\n', text.size() - 2) + 1);
  }
  file.add_text(saved_history, text);
}

void History::restore(const checkpoint::Reader& file) {
  const std::string text = file.text(saved_history);
  file_->append(std::string_view(text).substr(text.find('\n') + 1));
}

}  // namespace spillway
