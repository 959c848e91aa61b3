#include "solvers/wave/loss.hpp"

#include <complex>

#include <fmt/format.h>

#include "solvers/propagation/loss_fit.hpp"
#include "solvers/propagation/medium_field.hpp"
#include "solvers/propagation/velocity.hpp"
#include "solvers/wave/relax.hpp"

namespace spillway::wave {
namespace {

std::vector<PowerLaw> extremes_of(const Medium& medium, const MediumRanges& ranges) {
  constexpr double faint = 1e-9;
  std::vector<PowerLaw> laws;
  if (medium.image && !medium.is_averaged && medium.materials.size() <= 16) {
    for (std::size_t label = 0; label < medium.materials.size(); ++label) {
      if (PowerLaw law = medium.materials[label].law;
          law.loss > 0 && medium.image->materials[label].fraction > 0) {
        law.loss = std::max(law.loss, faint);
        laws.push_back(law);
      }
    }
    return laws;
  }
  for (const double frequency : {ranges.frequency.low, ranges.frequency.high}) {
    for (const double power : {ranges.power.low, ranges.power.middle(), ranges.power.high}) {
      for (const double loss : {ranges.loss.low, ranges.loss.high}) {
        laws.push_back({1, std::max(loss, faint), power, frequency});
      }
    }
  }
  return laws;
}

}  // namespace

std::optional<Relaxation> fit_loss(const DeckValue& wave, const Medium& medium,
                                   const MediumRanges& ranges, Scene& scene) {
  if (ranges.loss.high == 0) {
    return std::nullopt;
  }
  return fit_relaxation(medium.loss_key.value(),
                        band_of_loss(wave["reference_frequency"], scene.sources, ranges.frequency),
                        extremes_of(medium, ranges), Relaxation::fluid, scene.speeds);
}

Loss::Loss(Relaxation relaxation, double dt, double length)
    : relaxation_(std::move(relaxation)), dt_(dt), length_(length) {
  for (int term = 0; term <= relaxation_.terms(); ++term) {
    gains_[term] = relaxation_.gain(term, dt);
    factors_[term] = gains_[term] * gains_[term] *
                     (relaxation_.shares_shape() ? relaxation_.first_shape()[term] : 1);
  }
}

double Loss::squared_speed(const Relaxation::Medium& medium) const {
  return (dt_ / length_) * (dt_ / length_) / relaxation_.felt_by_step(medium, dt_);
}

void Loss::add_to(Equation& equation, const Medium& medium, const Levels& levels) {
  const int terms = relaxation_.terms();
  const bool shared = relaxation_.shares_shape();
  for (int term = 0; term <= (shared ? 0 : terms); ++term) {
    const auto strength = [this, term, shared](const Fluid& fluid) {
      const Relaxation::Medium own = relaxation_.medium_of(fluid.law);
      constexpr double lost_in_rounding = 1e-18;  // Less would only make subnormal numbers.
      const double value = own.strength * (shared ? 1 : own.shape[term]) * squared_speed(own) *
                           length_ * length_ / dt_;
      return value > lost_in_rounding ? value : 0;
    };
    strengths_.push_back(equation.add_field(
        propagation::medium_field(fmt::format("loss_{}", term), *medium.loss_key,
                                  medium.fluids.volume_of(strength), equation.stored)));
  }
  for (int term = 1; term <= terms; ++term) {
    memories_.push_back(
        equation.add_field({.name = fmt::format("relaxation_{}", term), .shown = Shown::never}));
  }
  equation.add_stage(with_real(equation.grid().precision, [&]<class Real>(Real) {
    const std::array makers{&Loss::stage<Real, 0>, &Loss::stage<Real, 1>, &Loss::stage<Real, 2>,
                            &Loss::stage<Real, 3>, &Loss::stage<Real, 4>};
    return (this->*makers.at(terms))(equation.stored.layout, levels);
  }));
}

template <class Real, int Terms>
Stage Loss::stage(const Layout& layout, const Levels& levels) const {
  Relax<Real, Terms> relax{{layout.nx, layout.ny}, layout.pitch};
  for (int term = 0; term <= Terms; ++term) {
    relax.forgetting[term] = static_cast<Real>(relaxation_.rate(term) * dt_ * gains_[term]);
    relax.factors[term] = static_cast<Real>(factors_[term]);
  }
  Stage made{.reads = {{levels.now}}, .writes = {levels.next}};
  made.writes.insert(made.writes.end(), memories_.begin(), memories_.end());
  for (const std::vector<FieldId>& fields : {made.writes, strengths_}) {
    for (const FieldId field : fields) {
      made.reads.push_back({field});
    }
  }
  made.launch = [relax, now = levels.now, written = made.writes,
                 strengths = strengths_](StageCall& call) {
    Relax<Real, Terms> work = relax;
    work.box.planes = call.planes();
    work.pressure = call.read<Real>(now);
    for (int term = 0; term <= Terms; ++term) {
      work.strengths[term] = call.read<Real>(strengths[term % strengths.size()]);
      work.levels[term] = call.write<Real>(written[term]);
    }
    call.launch(work);
  };
  return made;
}

double Loss::drag_of(int term, std::span<const double> stored) const {
  return factors_[term] * stored[1 + term % strengths_.size()] * dt_ /
         (length_ * length_ * stored[0]);
}

double Loss::velocity(std::span<const double> stored) const {
  const double omega = 2 * std::numbers::pi * relaxation_.band().anchor;
  std::complex<double> squared = std::pow(dt_ / length_, 2) / stored[0];
  for (int term = 0; term <= relaxation_.terms(); ++term) {
    const double friction = drag_of(term, stored) / (gains_[term] * gains_[term]);
    squared +=
        friction * (1.0 / std::complex(relaxation_.rate(term), -omega) - gains_[term] * dt_ / 2);
  }
  return to_four_digits(1 / std::sqrt(squared).real());
}

Heating Loss::heating(const Levels& levels, double density) const {
  Heating heating{{levels.now}, {levels.medium}};
  heating.squared.insert(heating.squared.end(), memories_.begin(), memories_.end());
  heating.constants.insert(heating.constants.end(), strengths_.begin(), strengths_.end());
  if (levels.density) {
    heating.constants.push_back(*levels.density);
  }
  heating.power = [this, density, varies = levels.density.has_value()](
                      std::span<const double> means, std::span<const double> stored) {
    double power = 0;
    for (int term = 0; term <= relaxation_.terms(); ++term) {
      power += drag_of(term, stored) * means[term];
    }
    return power / (density * (varies ? stored.back() : 1));
  };
  heating.means_of_tone = [this](double frequency) {
    std::vector<double> means;
    for (int term = 0; term <= relaxation_.terms(); ++term) {
      const double lag = relaxation_.rate(term) / (2 * std::numbers::pi * frequency);
      means.push_back(0.5 / ((1 + lag * lag) * gains_[term] * gains_[term]));
    }
    return means;
  };
  return heating;
}

}  // namespace spillway::wave
