#include "solvers/sections/positions.hpp"

#include <functional>
#include <utility>

#include <fmt/format.h>

#include "io/number_table.hpp"

namespace spillway {
namespace {

constexpr Index max_positions = 1'000'000;

Triple<double> read_point(const DeckValue& key) {
  return key.triple(std::mem_fn(&DeckValue::number));
}

/// Where point `i` of `count` lies between the first, 0, and the last, 1.
double fraction_of(Index i, Index count) {
  return count > 1 ? static_cast<double>(i) / static_cast<double>(count - 1) : 0;
}

class PositionReader {
 public:
  explicit PositionReader(const Grid& grid) : grid_(grid) {}

  void add_point(const DeckValue& key) {
    add(read_point(key), key, [] { return ""; });
  }

  void add_list(const DeckValue& list) {
    if (!list.is_list() || (!list.list().empty() && !list.list().front().is_list())) {
      list.expected("a list of positions, [[x, y, z], ...], or the name of a CSV file");
    }
    for (const DeckValue& position : list.list()) {
      add_point(position);
    }
  }

  void add_file(const DeckValue& key) {
    const std::filesystem::path path = key.input_path();
    const PositionTable table = key.blame([&] { return read_position_table(path); });
    for (std::size_t row = 0; row < table.positions.size(); ++row) {
      add(table.positions[row], key,
          [&] { return fmt::format("{}:{}: ", path.string(), table.lines[row]); });
    }
  }

  void add_line(const DeckValue& line) {
    line.allow_only({"start", "end", "count"});
    const Triple<double> start = read_point(line["start"]);
    add_lattice(line, start, {read_point(line["end"]), start},
                {line["count"].integer(1, max_positions), 1});
  }

  void add_plane(const DeckValue& plane) {
    plane.allow_only({"start", "first_end", "second_end", "count"});
    const std::vector<DeckValue> counts = plane["count"].list(2, "[first, second]");
    add_lattice(plane, read_point(plane["start"]),
                {read_point(plane["first_end"]), read_point(plane["second_end"])},
                {counts[0].integer(1, max_positions), counts[1].integer(1, max_positions)});
  }

  Positions take() { return std::move(positions_); }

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
    for (int axis = 0; axis < 3; ++axis) {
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
    if (std::ssize(positions_) == max_positions) {
      key.refuse(fmt::format("there may be at most {} positions; give fewer", max_positions));
    }
    positions_.push_back(position);
  }

  const Grid& grid_;
  Positions positions_;
  bool warned_ = false;
};

}  // namespace

KeyList position_keys() {
  return {"position", "positions", "line", "plane"};
}

std::optional<DeckValue> positions_file(const DeckValue& table) {
  const DeckValue key = table["positions"];
  if (key.is_table()) {
    return key.allow_only({"file"})["file"];
  }
  return key.is_text() ? std::optional(key) : std::nullopt;
}

Positions read_positions(const DeckValue& table, const Grid& grid) {
  const KeyList keys = position_keys();
  if (std::none_of(keys.begin(), keys.end(), [&](auto name) { return bool{table[name]}; })) {
    table.refuse("missing a place; give position, positions, line or plane");
  }
  PositionReader reader(grid);
  if (table["position"]) {
    reader.add_point(table["position"]);
  }
  if (const std::optional<DeckValue> file = positions_file(table)) {
    reader.add_file(*file);
  } else if (const DeckValue positions = table["positions"]) {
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
