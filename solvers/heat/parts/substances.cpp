#include "solvers/heat/parts/substances.hpp"

#include <atomic>

#include <fmt/format.h>

#include "solvers/cells.hpp"

namespace spillway::heat {
namespace {

/// A limit, with room for rounding.
double loose_limit(const PropertyCurves& curves, int side) {
  constexpr double rounding = 1e-6;
  const double limit = curves.is_watched(side) ? curves.limits()[side].temperature
                                               : (side == 0 ? -HUGE_VAL : HUGE_VAL);
  return limit + (side == 0 ? -rounding : rounding) * (std::abs(limit) + 1);
}

template <class Real>
Substance<Real> substance_of(const PropertyCurves& curves, bool is_void) {
  constexpr double beyond_all = 1e25;
  const auto enthalpy_at_limit = [&](int side) {
    const double limit = loose_limit(curves, side);
    return static_cast<Real>(std::clamp(std::isfinite(limit) ? curves.enthalpy_of(limit) : limit,
                                        -beyond_all, beyond_all));
  };
  Substance<Real> substance{
      .inverse_capacity = static_cast<Real>(is_void ? 0 : 1 / curves.capacity()),
      .lowest = enthalpy_at_limit(0),
      .highest = enthalpy_at_limit(1)};
  if (const std::optional<Melting>& melting = curves.laws().melting) {
    const double start = curves.sensible_of(melting->solidus);
    const double latent = melting->latent_heat / curves.capacity();
    substance.melt_start = static_cast<Real>(start);
    substance.inverse_melt_range =
        static_cast<Real>(1 / (curves.sensible_of(melting->liquidus) - start + latent));
    substance.latent = static_cast<Real>(latent);
  }
  return substance;
}

class StartingValues final : public Volume {
 public:
  using Quantity = double (PropertyCurves::*)(double) const;

  StartingValues(const Settings& settings, const std::vector<PropertyCurves>& curves,
                 Quantity quantity)
      : settings_(settings), curves_(curves), quantity_(quantity) {}

  Triple<Index> shape() const override { return settings_.grid.shape; }

  void read(const Block& block, std::span<double> values) override {
    const Index nx = shape()[0];
    settings_.initial.values().volume->read(block, values);
    labels_.resize(values.size());
    if (settings_.image) {
      settings_.image->labels.values().volume->read(block, labels_);
    }
    std::atomic<Index> stray = -1;
    parallel_for(block.rows(), std::ssize(values), [&](Index row) {
      for (Index cell = row * nx; cell < (row + 1) * nx;) {
        const double temperature = values[cell];
        const double label = labels_[cell];
        const PropertyCurves& own = curves_[static_cast<std::size_t>(label)];
        if (side_beyond(own, temperature)) {
          stray = cell;
          return;
        }
        for (const double result = (own.*quantity_)(temperature);
             cell < (row + 1) * nx && values[cell] == temperature && labels_[cell] == label;
             ++cell) {
          values[cell] = result;
        }
      }
    });
    if (stray >= 0) {
      const auto label = static_cast<int>(labels_[stray]);
      throw InputError(
          fmt::format("is {:.6g} in some cells, so\n{}", values[stray],
                      stray_message(settings_, curves_[label], label,
                                    side_beyond(curves_[label], values[stray]).value())));
    }
  }

 private:
  const Settings& settings_;
  const std::vector<PropertyCurves>& curves_;
  Quantity quantity_;
  std::vector<double> labels_;
};

}  // namespace

template <class Real>
MediaTables<Real>::MediaTables(const Settings& settings, const std::vector<PropertyCurves>& curves,
                               const Layout& layout, TablePool& tables) {
  const auto count = static_cast<int>(curves.size());
  const Triple<double> weights = inverse_squares(settings.grid);
  std::vector<Substance<Real>> substances;
  std::vector<Line<Real>> lines;
  const auto add_curve = [&lines](const std::vector<Line<double>>& own, double scale) {
    const Curve curve{static_cast<int>(lines.size()), own.size() > 1 && scale != 0};
    for (const Line<double>& line : std::span(own).first(curve.bends ? own.size() : 1)) {
      lines.push_back(
          {static_cast<Real>(scale * line.slope), static_cast<Real>(scale * line.intercept)});
    }
    return curve;
  };
  const std::vector<int> solids = settings.solids();
  for (int label = 0; label < count; ++label) {
    Substance<Real>& substance =
        substances.emplace_back(substance_of<Real>(curves[label], settings.is_void(label)));
    substance.rank = static_cast<int>(std::ranges::find(solids, label) - solids.begin());
    substance.temperature = add_curve(curves[label].temperature_lines(), 1);
    const std::vector<Property>& laws = curves[label].laws().conductivity;
    for (int along = 0; along < 3; ++along) {
      const int axis = layout.user_axis[along];
      const int first = layout.user_axis[0];
      const bool is_as_first = along > 0 && weights[axis] == weights[first] &&
                               laws[axis].formula.text() == laws[first].formula.text();
      substance.conductivity[along] =
          is_as_first ? substance.conductivity[0]
                      : add_curve(curves[label].conductivity_lines(axis), weights[axis]);
      substance.potential[along] =
          is_as_first ? substance.potential[0]
                      : add_curve(curves[label].potential_lines(axis), weights[axis]);
    }
  }
  std::vector<double> contacts = settings.contacts;
  contacts.resize(curves.size() * curves.size());
  const Media<Real> media{substances.data(), lines.data(), contacts.data(), count};
  std::vector<Real> conductances;
  for (int entry = 0; entry < 3 * count * count; ++entry) {
    const auto own = static_cast<Label>(entry / 3 / count);
    const auto other = static_cast<Label>(entry / 3 % count);
    conductances.push_back(media.conductance(own, other, entry % 3, 0, 0));
  }
  substances_ = tables.add(substances);
  lines_ = tables.add(lines);
  contacts_ = tables.add(contacts);
  conductances_ = tables.add(conductances);
}

template class MediaTables<float>;
template class MediaTables<double>;

std::string stray_message(const Settings& settings, const PropertyCurves& curves, int label,
                          int side) {
  const TemperatureLimit& limit = curves.limits()[side];
  return limit.key.message(fmt::format(
      "{} has {} T = {:.6g}, where {}",
      settings.image ? fmt::format("\"{}\"", settings.image->materials[label].name) : "the grid",
      side == 0 ? "fallen below" : "risen above", limit.temperature, limit.problem));
}

std::optional<int> side_beyond(const PropertyCurves& curves, double temperature) {
  if (temperature < loose_limit(curves, 0)) {
    return 0;
  }
  return temperature > loose_limit(curves, 1) ? std::optional(1) : std::nullopt;
}

FieldValues starting_values(const Settings& settings, const std::vector<PropertyCurves>& curves,
                            double (PropertyCurves::*quantity)(double) const) {
  return {settings.initial.key(), std::make_shared<StartingValues>(settings, curves, quantity)};
}

}  // namespace spillway::heat
