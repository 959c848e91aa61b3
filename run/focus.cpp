#include "run/focus.hpp"

#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/vectors.hpp"
#include "run/extract.hpp"

namespace spillway {
namespace {

Triple<Index> cell_numbered(Index number, const Triple<Index>& shape) {
  return {number % shape[0], number / shape[0] % shape[1], number / shape[0] / shape[1]};
}

Triple<double> position_in(const Grid& grid, Index number) {
  const Triple<Index> cell = cell_numbered(number, grid.shape);
  return {grid.centre(0, cell[0]), grid.centre(1, cell[1]), grid.centre(2, cell[2])};
}

struct Summit {
  double value = 0;
  Index cell = 0;

  /// Of equal ones the first stays, however the cells are shared among ranks.
  void meet(const Summit& other) {
    if (other.value > value || (other.value == value && other.cell < cell)) {
      *this = other;
    }
  }
};

/// Waves between a transducer and a bone may stand higher than the focus, so it is sought within
/// these parts of its distance from where it should be. Then come all cells but those by a source,
/// and then all.
constexpr std::array reaches{1 / 3.0, 0.5, 0.75};
using Summits = std::array<Summit, reaches.size() + 2>;

Summits summits_of(LoadedGrid& grid, const Quantity& amplitude, const Selection& cells) {
  const Sound& sound = grid.equation().sound.value();
  const Grid part = selected_grid(grid.equation().grid(), cells);
  Summits own;
  const auto consider = [&](const Summit& here) {
    own.back().meet(here);
    const Triple<double> position = position_in(part, here.cell);
    const double away =
        sound.aim ? length_of(position - sound.aim->focus) / sound.aim->distance : 1;
    for (std::size_t i = 0; i < reaches.size(); ++i) {
      if (away < reaches[i]) {
        own[i].meet(here);
      }
    }
    if (here.value > own[reaches.size()].value && !sound.is_by_source(position)) {
      own[reaches.size()] = here;
    }
  };
  extract<double>(grid, amplitude, cells, [&](Index first, std::span<const double> values) {
    for (Index i = 0; i < std::ssize(values); ++i) {
      if (values[i] > own[sound.aim ? 0 : reaches.size()].value ||
          values[i] > own[reaches.size()].value) {
        consider({values[i], first + i});
      }
    }
  });
  Summits all;
  for (const Summits& other : grid.engine().ranks().values(own)) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i].meet(other[i]);
    }
  }
  return all;
}

/// The first that is no mere slope at the edge of its reach.
Summit choose_summit(const Summits& summits, const std::optional<Aim>& aim, const Grid& part) {
  for (std::size_t i = 0; i < reaches.size() && aim; ++i) {
    const double away = length_of(position_in(part, summits[i].cell) - aim->focus);
    const bool is_side_lobe =
        aim->is_steered && summits[i].value < 0.7 * summits[reaches.size() - 1].value;
    if (summits[i].value > 0 && !is_side_lobe &&
        away < reaches[i] * aim->distance - 2 * std::ranges::max(part.spacing)) {
      return summits[i];
    }
  }
  return summits[reaches.size()].value > 0 ? summits[reaches.size()] : summits.back();
}

/// An amplitude along a line through a cell, interpolated at about each cell's width.
class Profile {
 public:
  Profile(const Grid& part, Index centre, const Triple<double>& direction) : shape_(part.shape) {
    const Triple<Index> first = cell_numbered(centre, shape_);
    for (int axis = 0; axis < 3; ++axis) {
      centre_[axis] = static_cast<double>(first[axis]);
      stride_[axis] = direction[axis] / part.spacing[axis];
    }
    step_ = 1 / std::max({std::abs(stride_[0]), std::abs(stride_[1]), std::abs(stride_[2])});
    stride_ = step_ * stride_;
  }

  Focus::Length width(LoadedGrid& grid, const Quantity& amplitude, const Selection& cells) {
    read(grid, amplitude, cells);
    const double half = at(0) / 2;
    double steps = 0;
    for (const Index way : {-1, 1}) {
      Index sample = way;
      for (; holds(sample) && at(sample) >= half; sample += way) {
        ++steps;
      }
      if (!holds(sample)) {
        return std::nullopt;
      }
      steps += (at(sample - way) - half) / (at(sample - way) - at(sample));
    }
    return steps * step_;
  }

 private:
  bool holds(Index sample) const {
    const Triple<double> place = centre_ + static_cast<double>(sample) * stride_;
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
      return place[axis] > -1e-6 && place[axis] < static_cast<double>(shape_[axis] - 1) + 1e-6;
    });
  }

  /// Calls `visit(cell, weight)` for the cells around a sample.
  template <class Visit>
  void for_corners(Index sample, const Visit& visit) const {
    const Triple<double> place = centre_ + static_cast<double>(sample) * stride_;
    for (int corner = 0; corner < 8; ++corner) {
      Triple<Index> cell{};
      double weight = 1;
      for (int axis = 0; axis < 3; ++axis) {
        const double index = std::floor(place[axis]) + (corner >> axis) % 2;
        weight *= 1 - std::abs(index - place[axis]);
        cell[axis] = std::llround(index);
      }
      if (weight > 1e-6) {
        visit(cell, weight);
      }
    }
  }

  double at(Index sample) const {
    double sum = 0;
    for_corners(sample, [&](const Triple<Index>& cell, double weight) {
      sum += weight * values_.at(cell);
    });
    return sum;
  }

  /// Reads only the box that holds the line.
  void read(LoadedGrid& grid, const Quantity& amplitude, Selection cells) {
    Triple<Index> low = shape_;
    Triple<Index> high{};
    for (const Index way : {-1, 1}) {
      for (Index sample = 0; holds(sample); sample += way) {
        for_corners(sample, [&](const Triple<Index>& cell, double /*weight*/) {
          values_[cell] = 0;
          for (int axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], cell[axis]);
            high[axis] = std::max(high[axis], cell[axis]);
          }
        });
      }
    }
    for (int axis = 0; axis < 3; ++axis) {
      cells[axis] = {cells[axis].at(low[axis]), high[axis] - low[axis] + 1};
    }
    std::vector<double> own(values_.size());
    extract<double>(grid, amplitude, cells, [&](Index first, std::span<const double> values) {
      auto found = own.begin();
      for (const auto& [cell, unread] : values_) {
        const Index number =
            ((cell[2] - low[2]) * cells[1].count + cell[1] - low[1]) * cells[0].count + cell[0] -
            low[0];
        *found =
            Range{0, std::ssize(values)}.contains(number - first) ? values[number - first] : *found;
        ++found;
      }
    });
    for (const std::string& bytes : grid.engine().ranks().texts(bytes_of<double>(own))) {
      const std::vector<double> other = values_in<double>(bytes);
      auto found = other.begin();
      for (auto& [cell, value] : values_) {
        value += *found++;
      }
    }
  }

  Triple<Index> shape_;
  Triple<double> centre_{};
  Triple<double> stride_{};  ///< In cells.
  double step_;
  std::map<Triple<Index>, double> values_;
};

std::string text_of(const Triple<Focus::Length>& lengths) {
  std::vector<std::string> texts;
  for (const Focus::Length& length : lengths) {
    texts.push_back(length ? fmt::format("{:.4g}", *length) : "?");
  }
  return fmt::format("{} m", fmt::join(texts, " x "));
}

nlohmann::ordered_json json_of(const Triple<Focus::Length>& lengths) {
  nlohmann::ordered_json list;
  for (const Focus::Length& length : lengths) {
    list.push_back(length ? nlohmann::ordered_json(*length) : nullptr);
  }
  return list;
}

}  // namespace

std::optional<Focus> find_focus(LoadedGrid& grid, const Quantity& amplitude,
                                const Selection& cells) {
  const std::optional<Aim>& aim = grid.equation().sound->aim;
  const Grid part = selected_grid(grid.equation().grid(), cells);
  const Summits summits = summits_of(grid, amplitude, cells);
  const Summit summit = choose_summit(summits, aim, part);
  if (summit.value == 0) {
    return std::nullopt;
  }
  const auto widths = [&](const Triple<Triple<double>>& directions) {
    Triple<Focus::Length> found;
    std::ranges::transform(directions, found.begin(), [&](const Triple<double>& direction) {
      return Profile(part, summit.cell, direction).width(grid, amplitude, cells);
    });
    return found;
  };
  Focus focus{amplitude.name, position_in(part, summit.cell), summit.value, summits.back().value,
              widths({{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})};
  // A ring of sources all around its focus has no one direction.
  if (aim && length_of(aim->focus - aim->from) > aim->distance / 10) {
    focus.beam_size = widths(frame_along(aim->focus - aim->from, flat_axis(part)));
  }
  return focus;
}

Answer answer_of(const std::vector<Focus>& foci) {
  Answer answer;
  nlohmann::ordered_json json;
  for (const Focus& focus : foci) {
    nlohmann::ordered_json own{{"name", focus.name},
                               {"position", focus.position},
                               {"peak", focus.peak},
                               {"size", json_of(focus.size)},
                               {"highest", focus.highest}};
    if (focus.beam_size) {
      own["beam_size"] = json_of(*focus.beam_size);
    }
    if (json.empty()) {
      json["focus"] = own;
    } else {
      json["other_foci"].push_back(own);
    }
    answer.lines.push_back(fmt::format(
        "{} has its focus at [{:.6g}] m: {:.5g} Pa, and {} {} at -6 dB", focus.name,
        fmt::join(focus.position, ", "), focus.peak, text_of(focus.beam_size.value_or(focus.size)),
        focus.beam_size ? "along the beam and across it" : "along x, y and z"));
    if (focus.highest > 1.1 * focus.peak) {
      answer.lines.back() += fmt::format("; elsewhere it reaches {:.5g} Pa", focus.highest);
    }
  }
  answer.json = json.dump();
  return answer;
}

}  // namespace spillway
