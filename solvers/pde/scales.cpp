#include "solvers/pde/scales.hpp"

#include <fmt/format.h>

#include "solvers/sections/precision.hpp"

namespace spillway::pde {
namespace {

/// The most that some samples show of a variable.
struct Motion {
  formula::Interval values;
  double rate = 0;
  double reaction = 0;  ///< The part of the rate that no derivative makes.
  double single_error = 0;
  bool is_fed = false;  ///< Through a face with a gradient.
};

void take_in(double& most, double value) {
  most = std::isfinite(value) ? std::max(most, std::abs(value)) : most;
}

void look_at_faces(Motion& motion, const Variable& variable, Sampler& sampler,
                   const CellIndex& cell) {
  for (const Condition& face : variable.faces) {
    const double datum = sampler.value(face.datum, cell);
    if (face.given == Condition::Given::value && std::isfinite(datum)) {
      motion.values = hull(motion.values, {datum, datum});
    }
    motion.is_fed =
        motion.is_fed || (face.given == Condition::Given::gradient && face.datum != Terms::zero);
  }
}

std::vector<Motion> motions_of(System& system, const std::vector<CellIndex>& cells,
                               const Clock& clock) {
  std::vector<Motion> motions;
  for (const Variable& variable : system.variables) {
    motions.push_back({{variable.start->extremes().min, variable.start->extremes().max}});
  }
  Sampler sampler(system);
  Sampler single(system, Precision::float32);
  for (const double time : sample_times(system, clock)) {
    for (std::size_t item = 0; item < 2 * cells.size(); ++item) {
      const bool flat = item % 2 == 1;
      sampler.start(time, flat);
      single.start(time);
      for (std::size_t i = 0; i < motions.size(); ++i) {
        const Variable& variable = system.variables[i];
        const double rate = sampler.value(variable.rate, cells[item / 2]);
        take_in(flat ? motions[i].reaction : motions[i].rate, rate);
        if (!flat && std::isfinite(rate)) {
          take_in(motions[i].single_error,
                  std::fmin(std::abs(single.value(variable.rate, cells[item / 2]) - rate), 1e300));
        }
        look_at_faces(motions[i], variable, sampler, cells[item / 2]);
      }
    }
  }
  return motions;
}

/// A number of the system that float32 would lose, or that would leave it no room to work.
std::optional<double> beyond_float32(const System& system, const std::vector<Scale>& scales) {
  const auto is_beyond = [](double size, double widest) {
    return size != 0 && std::isfinite(size) && (size > widest || size < 1 / widest);
  };
  for (const Scale& scale : scales) {
    if (const double size = std::max(scale.size, scale.least_change); is_beyond(size, 1e22)) {
      return size;
    }
  }
  const Terms& terms = system.terms;
  for (const TermId id :
       terms.parts_of(system.rates(), [&](TermId own) { return !terms[own].is_plain(); })) {
    if (is_beyond(std::abs(terms[id].value), 1e32)) {
      return terms[id].value;
    }
  }
  return is_beyond(system.scheme.dt, 1e32) ? std::optional(system.scheme.dt) : std::nullopt;
}

}  // namespace

std::vector<Scale> scales_of(System& system, const std::vector<CellIndex>& cells,
                             const Clock& clock, const Stability& stability) {
  std::vector<Motion> motions = motions_of(system, cells, clock);
  const double gain =
      stability.is_ill_posed ? 1 : std::exp(std::min(stability.growth * clock.end, 200.0));
  std::vector<Scale> scales;
  for (std::size_t i = 0; i < motions.size(); ++i) {
    Motion& motion = motions[i];
    if (system.variables[i].has_velocity) {
      motion.rate += motions[i + 1].rate * clock.end / 2;
      motion.reaction += motions[i + 1].reaction * clock.end / 2;
    }
    const double size = motion.values.most();
    const double driven = (motion.is_fed ? motion.rate : motion.reaction) * clock.end;
    const double spread =
        std::min(motion.values.width() * gain, std::max(size, motion.values.width()));
    scales.push_back({size,
                      std::max(std::min(motion.rate * clock.end * gain, spread),
                               size > 0 ? std::min(driven, size) : driven),
                      std::min(motion.single_error * clock.end, 1e300), (size + driven) * gain});
  }
  return scales;
}

Precision choose_precision(const DeckValue& key, const System& system,
                           const std::vector<Scale>& scales, const Clock& clock,
                           Overview& overview) {
  const Precision stated = system.grid().precision;
  const std::optional<double> extreme = beyond_float32(system, scales);
  if (extreme && key && stated == Precision::float32) {
    key.refuse(fmt::format(
        "the equations hold a number of about {:.1e}, which float32 cannot work with; use "
        "\"float64\", or other units",
        *extreme));
  }
  if (extreme && !key) {
    key.choose_again(static_cast<double>(value_bytes(Precision::float64)));
    key.note(
        fmt::format("using float64, since the equations hold a number of about {:.1e}", *extreme));
    return Precision::float64;
  }
  const bool moves =
      std::ranges::any_of(scales, [](const Scale& scale) { return scale.least_change > 0; });
  double error = 0;
  for (std::size_t i = 0; i < scales.size() && moves; ++i) {
    const Scale& scale = scales[i];
    // A field that is still at first may be moved by another. That is taken to be by 1%.
    const bool is_still = scale.least_change == 0 && scale.size > 0;
    const double ratio =
        is_still ? (system.terms[system.variables[i].rate].is(0) ? 0 : 100)
                 : (scale.size > scale.least_change ? scale.size / scale.least_change : 1);
    error = std::max(error, float32_rounding * static_cast<double>(clock.steps + 2) * ratio);
    // Stable differences make a few times a step's own rounding, and then damp it.
    error =
        std::max(error, scale.least_change > 0 ? scale.single_error / scale.least_change / 8 : 0);
  }
  const Precision precision = settle_precision(key, stated, error);
  add_rounding_error(overview, precision, error);
  return precision;
}

}  // namespace spillway::pde
