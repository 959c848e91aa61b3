#include "solvers/pde/face_stability.hpp"

#include <numbers>

#include <fmt/format.h>

#include "solvers/pde/line_operator.hpp"

namespace spillway::pde {
namespace {

using std::numbers::pi;

/// One axis's faces, with closures of one order.
struct Trial {
  double growth = 0;  ///< By how much some wave grows faster than far from the faces, in a second.
  double doubt = 0;   ///< The same for waves at corners, by a rule of thumb.
  std::vector<Complex> fastest_rates;
};

bool has_first_difference(const Linearisation& linear, int axis, bool along) {
  return std::ranges::any_of(linear.links(), [&](const Linearisation::Link& link) {
    return (link.kind == Kind::first || link.kind == Kind::upwind) && (link.axis == axis) == along;
  });
}

double growth_far_from_faces(const Linearisation& linear, int axis, Triple<double> angles) {
  constexpr int divisions = 16;
  double growth = 0;
  for (int part = -divisions; part <= divisions; ++part) {
    angles[axis] = pi * part / divisions;
    growth = std::max(growth, growth_among(eigenvalues_of(linear.for_wave(angles))));
  }
  return growth;
}

void try_at(Trial& trial, const System& system, Faces& faces, const Linearisation& linear, int axis,
            int order) {
  const bool is_mixed = has_first_difference(linear, axis, false);
  for (const double fraction :
       is_mixed ? std::vector{0.0, 0.15, 0.4, 0.7, 1.0} : std::vector{0.0, 1.0}) {
    const Triple<double> angles{fraction * pi, fraction * pi, fraction * pi};
    const std::vector<Complex> rates =
        eigenvalues_of(line_operator(system, faces, linear, axis, order, angles));
    trial.fastest_rates.push_back(fastest_of(rates));
    if (const double near = growth_among(rates); near > 0) {
      trial.growth =
          std::max(trial.growth, near - 1.1 * growth_far_from_faces(linear, axis, angles));
    }
  }
  // No line shows a corner. Undamped waves have been seen to double there each time that they cross
  // the grid. They start from a small error, so a few doublings do no harm.
  if (is_mixed && order > 2 &&
      (faces.has_closed((axis + 1) % 3) || faces.has_closed((axis + 2) % 3))) {
    const Complex rate = fastest_of(eigenvalues_of(linear.for_wave({pi / 2, pi / 2, pi / 2})));
    trial.doubt = std::max(
        trial.doubt, std::abs(rate.imag()) / (8 * static_cast<double>(system.grid().shape[axis])) -
                         std::abs(rate.real()));
  }
}

/// At the middle of each face. Second differences alone are stable at every order, and give none.
std::vector<Linearisation> samples_at_faces(System& system, int axis, const Clock& clock) {
  constexpr std::size_t most_variables = 10;
  constexpr std::size_t most_parts = 2000;
  const Triple<Index>& shape = system.grid().shape;
  std::vector<Linearisation> samples;
  if (shape[axis] == 1 || system.periodic[axis] || system.variables.size() > most_variables) {
    return samples;
  }
  Sampler sampler(system);
  sampler.start(clock.dt);
  for (const Index end : {Index{0}, shape[axis] - 1}) {
    CellIndex cell{shape[0] / 2, shape[1] / 2, shape[2] / 2};
    cell[axis] = end;
    if (Linearisation linear(system, sampler, cell, {}); linear.parts().size() <= most_parts &&
                                                         has_first_difference(linear, axis, true) &&
                                                         std::ranges::count(samples, linear) == 0) {
      samples.push_back(std::move(linear));
    }
  }
  return samples;
}

/// The highest order whose waves do not double in the run or, failing that, the one that does best.
int safest_order(int highest, double duration,
                 const std::function<const Trial&(int order)>& trial_of) {
  const auto risk = [&](int order) {
    return std::max(trial_of(order).growth, trial_of(order).doubt);
  };
  int best = highest;
  for (int order = highest / 2; order >= 2 && risk(best) * duration > std::numbers::ln2;
       order /= 2) {
    best = risk(order) < 0.7 * risk(best) ? order : best;
  }
  return best;
}

}  // namespace

FaceStability::FaceStability(const DeckValue& section, System& system, Faces& faces,
                             const Clock& clock) {
  constexpr double harmful_growth = 2;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<Linearisation> samples = samples_at_faces(system, axis, clock);
    std::map<int, Trial> trials;
    const auto trial_of = [&](int order) -> const Trial& {
      const auto [entry, is_new] = trials.try_emplace(order);
      for (std::size_t i = 0; is_new && i < samples.size(); ++i) {
        try_at(entry->second, system, faces, samples[i], axis, order);
      }
      return entry->second;
    };
    const int highest = faces.closure_orders[axis];
    const int safest =
        faces.has_closed(axis) ? safest_order(highest, clock.end, trial_of) : highest;
    const auto order = static_cast<int>(
        section[fmt::format("{}_face_order", axis_names[axis])].choose(safest, highest));
    faces.closure_orders[axis] = order;
    if (order < highest) {
      section.note(fmt::format(
          "the faces along {} are of order {}, since at order {} they could make waves grow",
          axis_names[axis], order, highest));
    }
    const Trial& trial = trial_of(order);
    std::ranges::copy(trial.fastest_rates, std::back_inserter(fastest_rates));
    if (order > safest) {
      fault = fmt::format(
          "the checkpoint's faces along {} may make waves grow in so long a run; start afresh to "
          "have safer ones",
          axis_names[axis]);
    } else if (trial.growth * clock.end > harmful_growth) {
      fault = fmt::format(
          "the faces along {} may make waves double every {:.3g} s, at any step; give them "
          "conditions that suit the equations, or make that axis periodic",
          axis_names[axis], std::numbers::ln2 / trial.growth);
    }
  }
}

}  // namespace spillway::pde
