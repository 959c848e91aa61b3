#include "app/progress.hpp"

#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/ioctl.h>
#include <unistd.h>

#include "app/caller.hpp"
#include "core/text.hpp"

namespace spillway {
namespace {

constexpr double redraw_seconds = 0.1;
constexpr const char* clear_line = "\r\033[K";

bool is_terminal() {
  const char* kind = std::getenv("TERM");
  return isatty(STDOUT_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

int terminal_columns() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

/// A line that wrapped could not be redrawn.
std::string with_bar(const std::string& status, std::optional<double> fraction) {
  const int room = terminal_columns() - 1;
  const int width = std::min(room - static_cast<int>(status.size()) - 3, 30);
  if (width < 5 || !fraction) {
    return status.substr(0, room);
  }
  return fmt::format("[{:<{}}] {}", std::string(static_cast<int>(*fraction * width), '#'), width,
                     status);
}

}  // namespace

ProgressDisplay::ProgressDisplay(Index steps, Index cells, bool launched)
    : steps_(steps),
      cells_(cells),
      terminal_(!launched && is_terminal()),
      next_seconds_(terminal_ || has_caller() ? 0 : 2) {}

ProgressDisplay::~ProgressDisplay() {
  if (terminal_) {
    std::fputs(clear_line, stdout);
    std::fflush(stdout);
  }
}

std::string ProgressDisplay::status(double steps_done, double seconds) const {
  const auto all = static_cast<double>(steps_);
  const double steps_per_second = (steps_done - first_step_) / seconds;
  const double rate = static_cast<double>(cells_) * steps_per_second / 1e9;
  if (standing_) {
    return fmt::format("iteration {}  {:.3g} Gcell/s  {}", static_cast<Index>(steps_done), rate,
                       standing_());
  }
  return fmt::format("{:3}%  step {}/{}  {:.3g} Gcell/s  {} left",
                     static_cast<int>(100 * steps_done / all), static_cast<Index>(steps_done),
                     steps_, rate, format_duration((all - steps_done) / steps_per_second));
}

void ProgressDisplay::update(double steps_done) {
  const auto now = std::chrono::steady_clock::now();
  if (!start_) {
    start_ = now;
    first_step_ = steps_done;
    tell_caller("start", {{"step", steps_done},
                          {"steps", standing_ ? nlohmann::json() : nlohmann::json(steps_)}});
  }
  const double seconds = std::chrono::duration<double>(now - *start_).count();
  const bool at_end = !standing_ && steps_done >= static_cast<double>(steps_);
  if (steps_done <= first_step_ || showed_end_ || (seconds < next_seconds_ && !at_end)) {
    return;
  }
  showed_end_ = at_end;
  if (has_caller()) {
    next_seconds_ = seconds + redraw_seconds;
    tell_caller("progress", {{"step", steps_done}, {"standing", standing_ ? standing_() : ""}});
    return;
  }
  // A log gets lines ever more rarely, down to one a minute.
  next_seconds_ = seconds + (terminal_ ? redraw_seconds : std::clamp(seconds / 4, 2.0, 60.0));
  const std::string line = status(steps_done, seconds);
  const std::string shown =
      terminal_
          ? clear_line +
                with_bar(line, standing_ ? std::nullopt
                                         : std::optional(steps_done / static_cast<double>(steps_)))
          : line + "\n";
  std::fputs(shown.c_str(), stdout);  // A log that cannot be written does not end the run.
  std::fflush(stdout);
}

}  // namespace spillway
