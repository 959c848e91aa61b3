#include "io/segy/midpoint_bins.hpp"

#include <cmath>
#include <limits>

namespace spillway::segy {

MidpointBins::MidpointBins(const GatherGeometry& geometry)
    : geometry_(geometry), first_(midpoint(0)) {
  std::array<double, 2> last = first_;
  std::vector<double> within_shots;
  std::vector<double> between_shots;
  for (Index trace = 1; trace < std::ssize(geometry.receivers); ++trace) {
    const std::array<double, 2> own = midpoint(trace);
    const std::array<double, 2> before = midpoint(trace - 1);
    for (const int axis : {0, 1}) {
      first_[axis] = std::min(first_[axis], own[axis]);
      last[axis] = std::max(last[axis], own[axis]);
    }
    if (const double gap = std::hypot(own[0] - before[0], own[1] - before[1]); gap > 0) {
      (geometry.shot_of(trace) == geometry.shot_of(trace - 1) ? within_shots : between_shots)
          .push_back(gap);
    }
  }
  if (std::vector<double>& gaps = within_shots.empty() ? between_shots : within_shots;
      !gaps.empty()) {
    const auto median = gaps.begin() + std::ssize(gaps) / 2;
    std::ranges::nth_element(gaps, median);
    side_ = *median;
  }
  const auto count = [&](int axis) { return std::floor((last[axis] - first_[axis]) / side_) + 2; };
  if (count(0) * count(1) > std::numeric_limits<std::int32_t>::max()) {
    throw InputError(
        "the survey has more midpoint bins than SEG-Y can number; leave out SEG-Y and use the HDF5 "
        "traces");
  }
  for (Index trace = 0; trace < std::ssize(geometry.receivers); ++trace) {
    along_x_ = std::max(along_x_, place_of(trace)[0] + 1);
  }
}

std::array<double, 2> MidpointBins::midpoint(Index trace) const {
  const Triple<double>& source = geometry_.source_of(trace);
  const Triple<double>& receiver = geometry_.receivers[trace];
  return {(source[0] + receiver[0]) / 2, (source[1] + receiver[1]) / 2};
}

std::array<Index, 2> MidpointBins::place_of(Index trace) const {
  // Midpoints that lie halfway between two bins must all go the same way, whatever their rounding.
  constexpr double nudge = 1e-6;
  const std::array<double, 2> own = midpoint(trace);
  return {std::llround((own[0] - first_[0]) / side_ - nudge),
          std::llround((own[1] - first_[1]) / side_ - nudge)};
}

Index MidpointBins::number_of(Index trace) const {
  const auto [x, y] = place_of(trace);
  return 1 + x + y * along_x_;
}

}  // namespace spillway::segy
