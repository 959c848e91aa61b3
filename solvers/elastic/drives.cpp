#include "solvers/elastic/drives.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solvers/elastic/point.hpp"
#include "solvers/elastic/update.hpp"
#include "solvers/propagation/closure.hpp"
#include "solvers/propagation/injection.hpp"

namespace spillway::elastic {
namespace {

using Tensor = decltype(Drive::moment_rate);

/// Spreads source points over the values of some fields.
class Spreader {
 public:
  Spreader(Equation& equation, const Settings& settings, const std::vector<FieldId>& fields,
           int groups)
      : equation_(equation),
        settings_(settings),
        injection_(equation, fields, groups),
        warned_(settings.drives.size()) {
    for (int axis = 0; axis < 3; ++axis) {
      lines_.emplace_back(settings.domain, axis, settings.radius);
    }
  }

  /// Calls `visit(drive)` for each point that is not silent. The calls below are then of that one.
  template <class Visit>
  void for_each_point(const Visit& visit) {
    const ScanSubject subject("the sources");
    Scan scan(std::ssize(settings_.sources.points));
    for (number_ = 0; number_ < std::ssize(settings_.sources.points); ++number_, scan.advance(1)) {
      if (source().amplitude != 0) {
        visit(drive());
      }
    }
  }

  Point point(bool seeks_solid) const {
    Point own(settings_, source().position, seeks_solid);
    if (own.matter() == Matter::empty) {
      drive().table.refuse(
          place() +
          " lies in a void, where it has nothing to act on; move it onto the surface or below");
    }
    return own;
  }

  /// A value near a closed face stands for more or less than a cell. Returns whether the point
  /// reaches any.
  bool add(const Point& own, int field, const Triple<bool>& staggered, double strength,
           const Injection::Gain& gain) {
    const double density = settings_.domain.density_of(strength * equation_.clock.dt);
    const auto factor = [&](const Triple<Index>& node) {
      double volume = 1;
      for (int axis = 0; axis < 3; ++axis) {
        volume *= lines_[axis].length(node[axis], staggered[axis]);
      }
      return (gain ? gain(node) : 1) / volume;
    };
    const PointWeights weights = strength != 0 ? own.weights(staggered) : PointWeights{};
    return drive().table.blame([&] {
      return injection_.add(number_, source().row, field, weights, density, factor);
    }) > 0;
  }

  /// Once for each [[source]].
  void warn(const char* key, const std::string& problem) {
    if (!warned_[source().wavelet]) {
      warned_[source().wavelet] = true;
      drive().table[key].warn(place() + " " + problem);
    }
  }

  bool lies_on(Face::Kind kind, int axis) const {
    const Domain& domain = settings_.domain;
    return std::ranges::any_of(std::array{2 * axis, 2 * axis + 1}, [&](int face) {
      return domain.faces[face].kind == kind && domain.lies_on(face, source().position);
    });
  }

  void finish(const Injection::Strength& strength) {
    if (!injection_.empty()) {
      equation_.add_stage(injection_.stage(std::ssize(settings_.sources.points), strength));
    }
  }

 private:
  const SourcePoint& source() const { return settings_.sources.points[number_]; }
  const Drive& drive() const { return settings_.drives[source().wavelet]; }
  std::string place() const {
    return fmt::format("the point at [{:.6g}]", fmt::join(source().position, ", "));
  }

  Equation& equation_;
  const Settings& settings_;
  Injection injection_;
  std::vector<ClosedLine> lines_;
  std::vector<bool> warned_;
  Index number_ = 0;
};

void spread_force(Spreader& spreader, const Settings& settings, const Triple<double>& force) {
  const Point point = spreader.point(true);
  const Triple<Index> margin = settings.domain.margin();
  for (int axis = 0; axis < 3; ++axis) {
    const auto buoyancy = [&](const Triple<Index>& value) {
      Triple<Index> node{value[0] - margin[0], value[1] - margin[1], value[2] - margin[2]};
      const Rock below = settings.nodes.at(node);
      ++node[axis];
      return 2 / (below.mass() + settings.nodes.at(node).mass());
    };
    if (point.matter() != Matter::solid && force[axis] != 0 && !settings.domain.grid.spans(axis)) {
      spreader.warn(
          "force", "lies in a fluid, so its part along the missing axis radiates nothing; turn it");
      continue;
    }
    spreader.add(point, axis, {axis == 0, axis == 1, axis == 2}, force[axis], buoyancy);
    if (spreader.lies_on(Face::rigid, axis) &&
        (point.matter() == Matter::solid || force[axis] != 0)) {
      spreader.warn("force",
                    "lies on a rigid face, which takes the force up; move it into the model");
    }
  }
}

void spread_moment(Spreader& spreader, const Layout& layout, const Tensor& moment) {
  const double mean = (moment[0][0] + moment[1][1] + moment[2][2]) / 3;
  const double own = moment[0][0];
  const bool is_explosion = moment == Tensor{{{own, 0, 0}, {0, own, 0}, {0, 0, own}}};
  const Point point = spreader.point(!is_explosion);
  const bool is_solid = point.matter() == Matter::solid;
  if (!is_solid && !is_explosion) {
    spreader.warn("moment_rate",
                  "lies in a fluid, which bears no shear, so only the mean of xx, yy and zz acts; "
                  "move it into a solid");
  }
  spreader.add(point, pressure, {}, mean, {});
  for (int a = 0; a < 3; ++a) {
    for (int b = std::max(a, 1); b < (is_solid ? 3 : a + 1); ++b) {
      Triple<bool> staggered{};
      staggered[layout.user_axis[a]] = staggered[layout.user_axis[b]] = a != b;
      const double rate = is_solid ? moment[layout.user_axis[a]][layout.user_axis[b]] : mean;
      if (!spreader.add(point, stress_of(a, b), staggered, -rate, {}) && rate != 0) {
        spreader.warn(
            "moment_rate",
            "lies in a solid that is too thin for the grid to shear; use a finer spacing");
      }
    }
    if (is_solid && spreader.lies_on(Face::rigid, a) && moment[a] == Triple<double>{}) {
      spreader.warn("moment_rate",
                    "lies on a rigid face, which cannot strain so, and radiates nothing; move it "
                    "into the model");
    }
    if (!is_solid && spreader.lies_on(Face::free, a)) {
      spreader.warn(
          "moment_rate",
          "lies on a fluid's free surface, where it radiates nothing; move it into the model");
    }
  }
}

}  // namespace

void add_forces(Equation& equation, const Settings& settings) {
  Spreader spreader(equation, settings, {0, 1, 2}, 1);
  spreader.for_each_point([&](const Drive& drive) {
    if (drive.force != Triple<double>{}) {
      spread_force(spreader, settings, drive.force);
    }
  });
  spreader.finish([&sources = settings.sources, dt = equation.clock.dt](Index point, Index step) {
    return sources.strength(point, (static_cast<double>(step) + 0.5) * dt);
  });
}

void add_moments(Equation& equation, const Settings& settings,
                 const std::vector<FieldId>& stresses) {
  Spreader spreader(equation, settings, stresses, static_cast<int>(stresses.size()) / stress_count);
  spreader.for_each_point([&](const Drive& drive) {
    if (drive.moment_rate != Tensor{}) {
      spread_moment(spreader, equation.stored.layout, drive.moment_rate);
    }
  });
  // Stresses have no step around t = 0, so their first makes up for that.
  spreader.finish([&sources = settings.sources, dt = equation.clock.dt](Index point, Index step) {
    return sources.strength(point, static_cast<double>(step + 1) * dt) +
           (step == 0 ? sources.strength(point, 0) / 2 : 0);
  });
}

}  // namespace spillway::elastic
