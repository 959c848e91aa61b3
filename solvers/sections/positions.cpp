#include "solvers/sections/positions.hpp"

#include <functional>
#include <utility>

#include <fmt/format.h>

#include "io/table/number_table.hpp"
#include "solvers/sections/keys.hpp"

namespace spillway {
namespace {

constexpr Index max_positions = 1'000'000;

/// Where point `i` of `count` lies between the first, 0, and the last, 1.
double fraction_of(Index i, Index count) {
  return count > 1 ? static_cast<double>(i) / static_cast<double>(count - 1) : 0;
}

/// One number for all axes, or a list of three.
Triple<double> read_factors(const DeckValue& key) {
  return key.is_list() ? read_point(key) : Triple<double>{key.number(), key.number(), key.number()};
}

PointColumns read_point_columns(const DeckValue& positions, const Grid& grid, PointRole role) {
  PointColumns asked{{grid.spans(0), grid.spans(1), grid.spans(2)},
                     role >= PointRole::source,
                     role == PointRole::element};
  if (!positions.is_table()) {
    return asked;
  }
  positions.allow_only(schema::points()["positions"]);
  const Schema& keys = asked.has_normals  ? schema::element_columns()
                       : asked.of_sources ? schema::source_columns()
                                          : schema::receiver_columns();
  const DeckValue columns = positions["columns"].allow_only(keys);
  for (const std::string_view name : keys.names()) {
    if (columns[name]) {
      asked.headings.emplace(name, columns[name].text());
    }
  }
  if (const DeckValue scale = positions["scale"]) {
    asked.scale = read_factors(scale);
    if (std::ranges::count(*asked.scale, 0.0) > 0) {
      scale.refuse("0 would put every point in one place; give the metres in the file's unit");
    }
  }
  return asked;
}

PositionTable read_table(const DeckValue& key, PointColumns asked) {
  const auto read = [&] {
    return key.blame([&] { return read_position_table(key.input_path(), asked); });
  };
  PositionTable table = read();
  // A checkpoint that makes no such choice has a trace for every row.
  if (table.has_summaries && key["without_summaries"].choose(1, 0) == 0) {
    asked.drops_summaries = false;
    table = read();
  }
  for (const std::string& warning : table.warnings) {
    key.warn(warning);
  }
  return table;
}

class PositionReader {
 public:
  explicit PositionReader(const Grid& grid, bool are_offsets = false)
      : grid_(grid), are_offsets_(are_offsets) {}

  void add_point(const DeckValue& key) {
    add(read_point(key), key, [] { return ""; });
  }

  void add_all(const DeckValue& key, const Positions& positions) {
    for (std::size_t point = 0; point < positions.size(); ++point) {
      add(positions[point], key,
          [&] { return positions.size() > 1 ? fmt::format("point {}: ", point) : ""; });
    }
  }

  void add_list(const DeckValue& list) {
    if (!list.is_list() || (!list.list().empty() && !list.list().front().is_list())) {
      list.expected("a list of positions, [[x, y, z], ...], or the name of a CSV file");
    }
    for (const DeckValue& position : list.list()) {
      add_point(position);
    }
  }

  /// `positions` is a file's name, or a table that has one.
  void add_file(const DeckValue& positions, PointRole role) {
    const DeckValue key = positions.is_table() ? positions["file"] : positions;
    const PointColumns asked = read_point_columns(positions, grid_, role);
    const PositionTable table = read_table(key, asked);
    const Triple<double> offset = positions.is_table() && positions["offset"]
                                      ? read_factors(positions["offset"])
                                      : Triple<double>{};
    for (std::size_t row = 0; row < table.positions.size(); ++row) {
      Triple<double> position{};
      for (int axis = 0; axis < 3; ++axis) {
        position[axis] = table.has_axis[axis] ? table.positions[row][axis] + offset[axis]
                                              : (are_offsets_ ? 0 : grid_.centre(axis, 0));
      }
      add(position, key,
          [&] { return fmt::format("{}:{}: ", key.input_path().string(), table.lines[row]); });
      points_.delays.back() = table.delays.empty() ? 0 : table.delays[row];
      points_.amplitudes.back() = table.amplitudes.empty() ? 1 : table.amplitudes[row];
      if (!table.normals.empty()) {
        points_.normals.back() = table.normals[row];
      }
      if (!table.names.empty()) {
        points_.names.resize(points_.positions.size());
        points_.names.back() = table.names[row];
      }
    }
  }

  void add_line(const DeckValue& line) {
    line.allow_only(schema::points()["line"]);
    const Triple<double> start = read_point(line["start"]);
    add_lattice(line, start, {read_point(line["end"]), start},
                {line["count"].integer(1, max_positions), 1});
  }

  void add_plane(const DeckValue& plane) {
    plane.allow_only(schema::points()["plane"]);
    const std::vector<DeckValue> counts = plane["count"].list(2, "[first, second]");
    add_lattice(plane, read_point(plane["start"]),
                {read_point(plane["first_end"]), read_point(plane["second_end"])},
                {counts[0].integer(1, max_positions), counts[1].integer(1, max_positions)});
  }

  Points take() {
    if (!points_.names.empty()) {
      points_.names.resize(points_.positions.size());
    }
    return std::move(points_);
  }

 private:
  void add_lattice(const DeckValue& key, const Triple<double>& start,
                   const std::array<Triple<double>, 2>& ends, const std::array<Index, 2>& counts) {
    for (Index point = 0; point < counts[0] * counts[1]; ++point) {
      const double first = fraction_of(point % counts[0], counts[0]);
      const double second = fraction_of(point / counts[0], counts[1]);
      Triple<double> position = start;
      for (int axis = 0; axis < 3; ++axis) {
        position[axis] +=
            first * (ends[0][axis] - start[axis]) + second * (ends[1][axis] - start[axis]);
      }
      add(position, key, [point] { return fmt::format("point {}: ", point); });
    }
  }

  template <class Which>
  void add(Triple<double> position, const DeckValue& key, const Which& which) {
    for (int axis = 0; axis < 3 && !are_offsets_; ++axis) {
      const double low = grid_.origin[axis];
      const double high = grid_.far_face(axis);
      const double slack = 1e-6 * grid_.spacing[axis];
      if (position[axis] >= low - slack && position[axis] <= high + slack) {
        continue;
      }
      if (grid_.spans(axis)) {
        key.refuse(
            fmt::format("{}{} = {} m is outside the grid; give a position from {:.9g} to {:.9g}",
                        which(), axis_names[axis], position[axis], low, high));
      }
      if (!std::exchange(warned_, true)) {
        key.warn(fmt::format(
            "{0}{1} = {2} m is taken as {3:.9g}, since the grid has one cell along {1}; check that "
            "positions are [x, y, z]",
            which(), axis_names[axis], position[axis], low));
      }
      position[axis] = low;
    }
    if (std::ssize(points_.positions) == max_positions) {
      key.refuse(fmt::format("there may be at most {} positions; give fewer", max_positions));
    }
    points_.positions.push_back(position);
    points_.delays.push_back(0);
    points_.amplitudes.push_back(1);
    points_.normals.emplace_back();
  }

  const Grid& grid_;
  bool are_offsets_;
  Points points_;
  bool warned_ = false;
};

}  // namespace

bool has_points(const DeckValue& table) {
  return std::ranges::any_of(schema::points().names(),
                             [&](auto name) { return bool{table[name]}; });
}

Triple<double> read_point(const DeckValue& key) {
  return key.triple(std::mem_fn(&DeckValue::number));
}

Points points_at(const DeckValue& key, const Positions& positions, const Grid& grid) {
  PositionReader reader(grid);
  reader.add_all(key, positions);
  return reader.take();
}

Points read_points(const DeckValue& table, const Grid& grid, PointRole role) {
  if (!has_points(table)) {
    table.refuse("missing a place; give position, positions, line or plane");
  }
  PositionReader reader(grid, role == PointRole::offset);
  if (table["position"]) {
    reader.add_point(table["position"]);
  }
  if (const DeckValue positions = table["positions"]; positions.is_table() || positions.is_text()) {
    reader.add_file(positions, role);
  } else if (positions) {
    reader.add_list(positions);
  }
  if (table["line"]) {
    reader.add_line(table["line"]);
  }
  if (table["plane"]) {
    reader.add_plane(table["plane"]);
  }
  return reader.take();
}

}  // namespace spillway
