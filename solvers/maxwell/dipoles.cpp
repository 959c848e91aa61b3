#include "solvers/maxwell/dipoles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solvers/maxwell/components.hpp"
#include "solvers/maxwell/update.hpp"
#include "solvers/propagation/injection.hpp"

namespace spillway::maxwell {
namespace {

/// What the update of a stored node multiplies its curl by.
double gain_at(const Triple<Index>& node, Component component, const Settings& settings,
               const DielectricOf& dielectric_of) {
  const Triple<Index> margin = settings.domain.margin();
  const auto matter_at = [&](Array<int, 3> at) {
    return settings.matter_at(
        {node[0] - margin[0] + at[0], node[1] - margin[1] + at[1], node[2] - margin[2] + at[2]});
  };
  if (component.magnetic) {
    bool is_on_conductor = false;  // No H crosses one.
    const double gain = face_gain(component.axis, [&](Array<int, 3> at) {
      is_on_conductor = is_on_conductor || matter_at(at).is_perfect_conductor();
      return 1 / matter_at(at).permeability;
    });
    return is_on_conductor ? 0 : gain;
  }
  return Edge<double>::along(component.axis,
                             [&](Array<int, 3> at) { return dielectric_of(matter_at(at)); })
      .gain;
}

/// A sheet on Yee's grid is too strong by 1 / cos(k h / 2). In 1D, the mean of its wavelet this
/// long before and after makes up for that.
double half_crossing(const Domain& domain, const Matter& matter) {
  return domain.grid.dimensions() > 1
             ? 0
             : domain.unit_length() * std::sqrt(matter.permittivity * matter.permeability) /
                   (2 * light_speed);
}

/// Says why a point radiates nothing, if it does not.
std::optional<std::string> why_silent(const Settings& settings, const Surroundings& around,
                                      const SourcePoint& point, double size) {
  const std::string place = fmt::format("the point at [{:.6g}]", fmt::join(point.position, ", "));
  const DeckValue& material = settings.medium.materials()[around.matter().label].table;
  if (around.matter().is_perfect_conductor()) {
    settings.dipoles[point.wavelet].table.refuse(
        place +
        " lies inside a perfect conductor, where there is no field; move it out, or leave "
        "a gap of a cell around it");
  }
  const double skin_depths_in_a_cell =
      settings.domain.unit_length() *
      std::sqrt(std::numbers::pi * settings.main_frequency * vacuum_permeability *
                around.matter().permeability * around.matter().conductivity);
  if (skin_depths_in_a_cell > 10) {
    return fmt::format("{} lies inside a conductor, {}, which lets next to nothing out; move it",
                       place,
                       material["name"].is_text() ? material["name"].text() : material.key());
  }
  if (size == 0) {
    return place +
           " lies on a conductor or a magnetic wall whose image of it cancels it, so it "
           "radiates nothing; move it away, or turn it";
  }
  return std::nullopt;
}

}  // namespace

void add_dipoles(Equation& equation, const Settings& settings, bool magnetic,
                 const DielectricOf& dielectric_of) {
  const double dt = equation.clock.dt;
  const double density =
      settings.domain.density_of(-dt / (magnetic ? vacuum_permeability : vacuum_permittivity));
  const FieldId first = Component{magnetic, 0}.field();
  Injection injection(equation, {first, first + 1, first + 2});
  const std::vector<SourcePoint>& points = settings.sources.points;
  std::vector<bool> warned(settings.dipoles.size());
  std::vector<double> half_crossings(points.size());
  const ScanSubject subject("the sources");
  Scan scan(std::ssize(points));
  for (Index number = 0; number < std::ssize(points); ++number, scan.advance(1)) {
    const SourcePoint& point = points[number];
    const Dipole& dipole = settings.dipoles[point.wavelet];
    if (dipole.magnetic != magnetic || point.amplitude == 0) {
      continue;
    }
    const Surroundings around(settings, point.position);
    half_crossings[number] = half_crossing(settings.domain, around.matter());
    double size = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const Component component{magnetic, axis};
      const auto gain = [&](const Triple<Index>& node) {
        return gain_at(node, component, settings, dielectric_of);
      };
      size += dipole.direction[axis] == 0 ? 0 : dipole.table.blame([&] {
        return injection.add(number, point.row, axis,
                             component.weights(equation, around, Transducer::source),
                             density * dipole.direction[axis], gain);
      });
    }
    if (const auto reason = why_silent(settings, around, point, size);
        reason && !warned[point.wavelet]) {
      warned[point.wavelet] = true;
      dipole.table.warn(*reason);
    }
  }
  if (injection.empty()) {
    return;
  }
  // Each field takes its source at the middle of its own step.
  const auto strength = [&settings, half_crossings, magnetic, dt](Index point, Index step) {
    const auto at = [&](double time) { return settings.sources.strength(point, time); };
    const double time = (static_cast<double>(step) + (magnetic ? 1 : 0.5)) * dt;
    if (const double away = half_crossings[point]; away > 0) {
      // A value that only one step saw would ring at the grid's highest frequency.
      return ((step > 0 ? at(time - away) : 0) + at(time + away)) / 2;
    }
    // H has no step around t = 0, so its first makes up for that.
    return at(time) + (magnetic && step == 0 ? at(0) / 2 : 0);
  };
  equation.add_stage(injection.stage(std::ssize(points), strength));
}

}  // namespace spillway::maxwell
