#include "solvers/propagation/geometry.hpp"

#include <numbers>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/vectors.hpp"
#include "solvers/propagation/keys.hpp"

namespace spillway::propagation {

constexpr double degree = std::numbers::pi / 180;

Geometry::Geometry(const DeckValue& deck, const Grid& grid, SourceRules rules,
                   const Schema& receiver_keys)
    : deck_(deck), grid_(grid), rules_(std::move(rules)) {
  const DeckValue survey = deck["survey"];
  if (survey && !survey.is_table()) {
    survey.expected("a section, [survey], with a line of shots or a file");
  }
  survey.allow_only(survey_section().schema);
  if (!survey) {
    first_sources_ = read_sources(deck["source"], grid, rules_);
    read_spread(survey, receiver_keys);
    return;
  }
  deck["receivers"].allow_only(receiver_keys);
  if (survey["file"]) {
    read_file(survey);
  } else {
    for (const DeckValue& key : {survey["offset"], survey["angle"]}) {
      if (key) {
        key.refuse("this moves the positions in survey.file, and there is none; remove it");
      }
    }
    if (!has_points(survey)) {
      survey.refuse("missing its shots; give line, positions, plane or file");
    }
    shots_ = read_points(survey, grid, PointRole::receiver).positions;
    read_spread(survey, receiver_keys);
  }
  if (shots_.empty()) {
    survey.refuse("it has no shots; give at least one position");
  }
  if (spreads_.front().empty()) {
    deck["receivers"].refuse(
        "missing, and a survey writes only what its receivers record; give some");
  }
  if (spreads_.size() == 1 && std::ssize(spreads_[0]) > max_traces_in_file / count()) {
    survey.refuse(
        fmt::format("it has over {} traces; give fewer shots or receivers", max_traces_in_file));
  }
  rules_.may_be_none = false;
  first_sources_ = read_sources(deck["source"], grid, rules_, shots_.front());
}

void Geometry::read_spread(const DeckValue& survey, const Schema& receiver_keys) {
  receivers_move_ = survey["move_receivers"] && survey["move_receivers"].boolean();
  Receivers receivers = read_receivers(deck_["receivers"], grid_, receiver_keys,
                                       receivers_move_ ? PointRole::offset : PointRole::receiver);
  spreads_ = {std::move(receivers.positions)};
  receiver_names_ = std::move(receivers.names);
}

void Geometry::read_file(const DeckValue& survey) {
  const DeckValue key = survey["file"];
  if (has_points(survey) || (survey["move_receivers"] && survey["move_receivers"].boolean())) {
    key.refuse("its headers place the shots and their receivers; remove the other keys that do");
  }
  if (has_points(deck_["receivers"]) || deck_["receivers"]["names"]) {
    deck_["receivers"].refuse(
        "survey.file gives each shot its receivers; remove the points and names here");
  }
  const std::filesystem::path path = key.input_path();
  if (lower_case(path.extension().string()) == ".csv") {
    key.refuse("this is for SEG-Y or receivers.h5; give a table of shots as survey.positions");
  }
  const TraceFile file = key.blame([&] { return open_any_traces(path); });
  if (file.positions.empty() || file.sources.empty()) {
    key.refuse(
        fmt::format("{} gives no positions in metres or feet for its {}; fill in its headers, or "
                    "give the shots as points, with [receivers]",
                    key.text(), file.sources.empty() ? "sources" : "receivers"));
  }
  map_offset_ = survey["offset"] ? read_point(survey["offset"]) : Triple<double>{};
  map_angle_ = survey["angle"] ? survey["angle"].number() * degree : 0;
  check_line(key, file);
  for (const TraceFile::Shot& shot : file.shots()) {
    const DeckTrial trial(key,
                          fmt::format("shot {}, which survey.offset can move: ", shots_.size()));
    Positions spread;
    for (const Index trace : shot.traces) {
      spread.push_back(flattened(from_map(file.positions[trace])));
    }
    shots_.push_back(points_at(key, {flattened(from_map(*shot.source))}, grid_).positions.front());
    spreads_.push_back(points_at(key, spread, grid_).positions);
  }
  if (const auto unused = std::ranges::count(file.is_marked_unused, true); unused > 0) {
    key.note(fmt::format("{} traces that it marks as dead or auxiliary are left out", unused));
  }
}

Triple<double> Geometry::from_map(const Triple<double>& position) const {
  const auto [x, y, z] = position + map_offset_;
  return {x * std::cos(map_angle_) + y * std::sin(map_angle_),
          y * std::cos(map_angle_) - x * std::sin(map_angle_), z};
}

/// A section ignores where on the map it lies across its line.
Triple<double> Geometry::flattened(Triple<double> position) const {
  for (const int axis : {0, 1}) {
    position[axis] = grid_.spans(axis) ? position[axis] : grid_.origin[axis];
  }
  return position;
}

/// Flattening must keep the distances from the sources to their receivers.
void Geometry::check_line(const DeckValue& key, const TraceFile& file) const {
  const auto loss_in = [&](Index trace) {
    const Triple<double> source = from_map(file.sources[trace]);
    const Triple<double> receiver = from_map(file.positions[trace]);
    const double distance = length_of(receiver - source);
    const double loss = distance - length_of(flattened(receiver) - flattened(source));
    return loss > 0.005 * distance + 0.1 * grid_.spacing[grid_.spans(0) ? 0 : 1] ? loss : 0;
  };
  Triple<double> longest{};
  double its_loss = 0;
  double most_loss = 0;
  for (Index trace = 0; trace < file.count; ++trace) {
    if (file.is_used(trace)) {
      const Triple<double> offset = file.positions[trace] - file.sources[trace];
      const double loss = loss_in(trace);
      if (length_of(offset) > length_of(longest)) {
        longest = offset;
        its_loss = loss;
      }
      most_loss = std::max(most_loss, loss);
    }
  }
  if (its_loss > 0.02 * length_of(longest)) {
    const double angle = std::atan(longest[1] / longest[0]) / degree - (grid_.spans(0) ? 0 : 90);
    key.refuse(fmt::format(
        "its line crosses the grid's, which would shorten a distance of {:.6g} m by {:.4g} m; set "
        "survey.angle = {:.6g}, and survey.offset to minus the map position of the grid's zero",
        length_of(longest), its_loss, angle));
  }
  if (most_loss > 0) {
    key.warn(fmt::format(
        "its points are moved onto the grid's line, which shortens distances by up to {:.3g} m; "
        "check survey.angle, or use a 3D grid",
        most_loss));
  }
}

std::string Geometry::prefix_of(Index shot) const {
  return is_survey() ? fmt::format("shot {}: ", shot) : "";
}

Sources Geometry::sources_of(Index shot) const {
  return shot == 0
             ? first_sources_
             : read_sources(deck_["source"], grid_, rules_, shots_[shot], first_sources_.wavelets);
}

Positions Geometry::receivers_of(Index shot) const {
  Positions spread = spreads_[spreads_.size() > 1 ? shot : 0];
  if (!receivers_move_) {
    return spread;
  }
  for (Triple<double>& position : spread) {
    position = shots_[shot] + position;
  }
  const DeckTrial trial(deck_, prefix_of(shot));
  return points_at(deck_["receivers"], spread, grid_).positions;
}

void Geometry::place(Index shot, Scene& scene) const {
  scene.sources = sources_of(shot);
  scene.receivers = receivers_of(shot);
  scene.receiver_names = receiver_names_;
}

}  // namespace spillway::propagation
