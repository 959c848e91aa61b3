#include "solvers/sections/time_table.hpp"

#include <cmath>

#include "io/table/number_table.hpp"
#include "solvers/sections/keys.hpp"

namespace spillway {

TimeTable::TimeTable(const DeckValue& key) {
  key.allow_only(schema::history_file());
  const DeckValue columns = key["columns"].allow_only(schema::history_file()["columns"]);
  const auto heading = [&](const char* name) { return columns[name] ? columns[name].text() : ""; };
  const HistoryColumns asked{heading("time"), heading("value"), bool{key["time_scale"]},
                             bool{key["scale"]}};
  const double time_scale = key["time_scale"] ? key["time_scale"].positive() : 1;
  const double scale = key["scale"] ? key["scale"].number() : 1;
  const std::filesystem::path path = key["file"].input_path();
  HistoryTable table = key["file"].blame([&] { return read_history_table(path, asked); });
  for (const std::string& warning : table.warnings) {
    key["file"].warn(warning);
  }
  unit_ = table.unit;
  for (std::size_t row = 0; row < table.times.size(); ++row) {
    times_.push_back(time_scale * table.times[row]);
    values_.push_back(scale * table.values[row]);
  }
}

std::size_t TimeTable::row_after(double time, bool or_at) const {
  return (or_at ? std::ranges::lower_bound(times_, time) : std::ranges::upper_bound(times_, time)) -
         times_.begin();
}

double TimeTable::before_row(std::size_t row, double time) const {
  if (row == 0 || row == times_.size()) {
    return row == 0 ? values_.front() : values_.back();
  }
  return std::lerp(values_[row - 1], values_[row],
                   (time - times_[row - 1]) / (times_[row] - times_[row - 1]));
}

double TimeTable::at(double time) const {
  return before_row(row_after(time), time);
}

template <class Visit>
void TimeTable::for_each_corner(Step span, const Visit& visit) const {
  const double end = span.start + span.length;
  const std::size_t last = row_after(end, true);
  visit(span.start, at(span.start));
  for (std::size_t row = row_after(span.start); row < last; ++row) {
    visit(times_[row], values_[row]);
  }
  visit(end, before_row(last, end));
}

double TimeTable::mean_over(Step span) const {
  double integral = 0;
  double now = span.start;
  double level = 0;
  for_each_corner(span, [&](double time, double value) {
    integral += (time - now) * (level + value) / 2;
    now = time;
    level = value;
  });
  return now > span.start ? integral / (now - span.start) : level;
}

formula::Interval TimeTable::range_in(Step span) const {
  formula::Interval all{HUGE_VAL, -HUGE_VAL};
  for_each_corner(span, [&](double /*time*/, double value) { all = hull(all, {value, value}); });
  return all;
}

double TimeTable::bend_in(Step span) const {
  const double end = span.start + span.length;
  const double first = at(span.start);
  const double last = before_row(row_after(end, true), end);
  double most = 0;
  for_each_corner(span, [&](double time, double value) {
    most =
        std::max(most, std::abs(value - std::lerp(first, last, (time - span.start) / span.length)));
  });
  return most;
}

}  // namespace spillway
