#include "solvers/propagation/relaxation.hpp"

#include <complex>
#include <numeric>

#include <fmt/format.h>

namespace spillway::propagation {
namespace {

using Terms = Relaxation::Terms;
using Equations = std::array<Terms, Relaxation::most_terms + 1>;

/// The power of the frequency that the imaginary part of (k / omega)^2 goes as.
double slope_of(const PowerLaw& law) {
  const double angle = std::numbers::pi / 2 * (law.power - 1);
  return law.power - 1 - 2 / std::numbers::pi * law.loss * (1 - angle * angle / 3);
}

/// The imaginary part of a term with a friction of 1.
double absorbed_by(double rate, double omega) {
  return omega / (rate * rate + omega * omega);
}

/// Solves normal equations for the unknowns from `first` to `count`, and holds at 0 those that
/// would be negative.
Terms solve_non_negative(const Equations& matrix, const Terms& right, int first, int count) {
  std::array<bool, Relaxation::most_terms + 1> held{first > 0};
  while (true) {
    Equations rows = matrix;
    Terms values = right;
    for (int pivot = 0; pivot < count; ++pivot) {
      for (int row = 0; row < count && !held[pivot]; ++row) {
        const double factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
        for (int column = 0; column < count; ++column) {
          rows[row][column] -= factor * rows[pivot][column];
        }
        values[row] -= factor * values[pivot];
      }
    }
    for (int i = 0; i < count; ++i) {
      values[i] = held[i] ? 0 : values[i] / rows[i][i];
    }
    const auto* least = std::ranges::min_element(values);
    if (!(*least < 0)) {
      return values;
    }
    held[least - values.data()] = true;
  }
}

}  // namespace

/// Lawson's weights take least squares towards the least worst error.
Terms Relaxation::shape_for(const Fit& fit, double slope) const {
  constexpr int rounds = 12;
  constexpr double anchor_weight = 1e3;
  const int count = fit.terms + 1;
  std::vector<Terms> rows(ratios_.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (int term = 0; term < count; ++term) {
      rows[i][term] = absorbed_by(fit.rates[term], ratios_[i]) / std::pow(ratios_[i], slope);
    }
  }
  Terms shape{};
  const auto fitted = [&](const Terms& row) {
    return std::inner_product(row.begin(), row.end(), shape.begin(), 0.0);
  };
  std::vector<double> weights(rows.size(), 1);
  for (int round = 0; round < rounds; ++round) {
    const double total = std::accumulate(weights.begin() + 1, weights.end(), 0.0);
    Equations matrix{};
    Terms right{};
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double weight = i == 0 ? anchor_weight : weights[i] / total;
      for (int entry = 0; entry < count * count; ++entry) {
        matrix[entry / count][entry % count] +=
            weight * rows[i][entry / count] * rows[i][entry % count];
      }
      for (int term = 0; term < count; ++term) {
        right[term] += weight * rows[i][term];
      }
    }
    shape = solve_non_negative(matrix, right, kind_ == solid ? 1 : 0, count);
    for (std::size_t i = 1; i < rows.size(); ++i) {
      weights[i] *= (std::abs(fitted(rows[i]) - 1) + 1e-6) / total;
    }
  }
  const double at_anchor = fitted(rows.front());
  for (double& part : shape) {
    part /= at_anchor;
  }
  return shape;
}

Relaxation::Fit Relaxation::fit_with(const Choice& choice) const {
  const auto [terms, shapes, centre, spread] = choice;
  Fit fit{terms};
  for (int term = 1; term <= terms; ++term) {
    fit.rates[term] = centre * std::pow(spread, term - (terms + 1) / 2.0);
  }
  for (int shape = 0; shape < shapes; ++shape) {
    fit.shapes.push_back(shape_for(
        fit, std::lerp(least_slope_, most_slope_, shapes > 1 ? shape / (shapes - 1.0) : 0.5)));
  }
  return fit;
}

Relaxation::Medium Relaxation::medium_in(const Fit& fit, const PowerLaw& anchored) const {
  const double slowness = 1 / anchored.velocity;
  const double size = 2 * anchored.loss * slowness * slowness;
  Medium medium{(1 - anchored.loss * anchored.loss) * slowness * slowness, omega_ * size,
                fit.shapes.front()};
  if (fit.shapes.size() > 1) {
    const double place =
        std::clamp((slope_of(anchored) - least_slope_) / (most_slope_ - least_slope_), 0.0,
                   1 - 1e-12) *
        static_cast<double>(fit.shapes.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    for (int term = 0; term <= fit.terms; ++term) {
      medium.shape[term] = std::lerp(fit.shapes[below][term], fit.shapes[below + 1][term],
                                     place - std::floor(place));
    }
  }
  for (int term = 1; term <= fit.terms; ++term) {
    medium.squared_slowness -=
        size * medium.shape[term] * fit.rates[term] * absorbed_by(fit.rates[term], 1);
  }
  return medium;
}

double Relaxation::felt_by_step(const Medium& medium, double dt) const {
  double felt = medium.squared_slowness;
  for (int term = 0; term <= terms(); ++term) {
    felt += medium.strength * medium.shape[term] * gain(term, dt) * dt / 2;
  }
  return felt;
}

double Relaxation::error_of(const Fit& fit) const {
  constexpr double most_speed_up = 2;
  double worst = 0;
  for (const PowerLaw& law : extremes_) {
    const Medium medium = medium_in(fit, law);
    if (!(medium.squared_slowness * std::pow(most_speed_up * law.velocity, 2) > 1)) {
      return HUGE_VAL;
    }
    for (const double ratio : ratios_) {
      std::complex<double> squared = medium.squared_slowness;
      for (int term = 0; term <= fit.terms; ++term) {
        squared +=
            medium.strength / omega_ * medium.shape[term] / std::complex(fit.rates[term], -ratio);
      }
      const double meant = law.at(ratio * band_.anchor).nepers_per_metre();
      worst = std::max(worst, std::abs(std::sqrt(squared).imag() * ratio * omega_ / meant - 1));
    }
  }
  return worst;
}

std::pair<Relaxation::Choice, double> Relaxation::best_of(int terms, int shapes) const {
  // A rate far above the band would only speed up the shortest waves, and so shorten the step.
  const double fastest = 4 * band_.highest / band_.anchor;
  std::pair<Choice, double> best{{}, HUGE_VAL};
  double spread = 2;
  for (int wider = 0; wider < (terms > 1 ? 14 : 1); ++wider, spread *= 1.25) {
    for (int lower = 0; lower < (terms > 0 ? 20 : 1); ++lower) {
      const Choice choice{terms, shapes,
                          fastest / std::pow(spread, (terms - 1) / 2.0) / std::pow(1.2, lower),
                          spread};
      if (const double error = error_of(fit_with(choice)); error < best.second) {
        best = {choice, error};
      }
    }
  }
  return best;
}

Relaxation::Choice Relaxation::best_choice() const {
  constexpr int own_shapes = 9;
  constexpr double held = 0.045;  // The step takes the rest of 5%.
  std::pair<Choice, double> best{{}, HUGE_VAL};
  for (int family = kind_ == solid ? 2 : 0; family < 2 * (most_terms + 1) && best.second > held;
       ++family) {
    const bool has_own_shapes = family % 2 == 1 && most_slope_ > least_slope_ + 1e-6;
    // More memory must earn its place.
    if (const auto found = best_of(family / 2, has_own_shapes ? own_shapes : 1);
        found.second <= held || found.second < 0.9 * best.second) {
      best = found;
    }
  }
  return best.first;
}

Relaxation::Relaxation(const DeckValue& key, const Frequencies& band,
                       const std::vector<PowerLaw>& extremes, Kind kind)
    : kind_(kind),
      band_(band),
      omega_(2 * std::numbers::pi * band.anchor),
      ratios_{1},
      least_slope_(HUGE_VAL),
      most_slope_(-HUGE_VAL),
      error_(HUGE_VAL) {
  constexpr int samples = 25;
  for (int sample = 0; sample < samples; ++sample) {
    ratios_.push_back(band.lowest / band.anchor *
                      std::pow(band.highest / band.lowest, sample / (samples - 1.0)));
  }
  for (const PowerLaw& law : extremes) {
    extremes_.push_back(law.at(band.anchor));
    least_slope_ = std::min(least_slope_, slope_of(extremes_.back()));
    most_slope_ = std::max(most_slope_, slope_of(extremes_.back()));
  }
  const Choice best = key.resumes() ? Choice{} : best_choice();
  fit_ = fit_with({static_cast<int>(key["terms"].choose(best.terms, 0)),
                   static_cast<int>(key["shapes"].choose(best.shapes, 1)),
                   key["centre"].choose(best.centre, 1), key["spread"].choose(best.spread, 1)});
  error_ = error_of(fit_);
  if (!(error_ < 0.5)) {
    key.refuse(
        fmt::format("no medium absorbs so strongly, by this power, from {:.4g} to {:.4g} Hz; check "
                    "its unit and reference_frequency",
                    band.lowest, band.highest));
  }
}

}  // namespace spillway::propagation
