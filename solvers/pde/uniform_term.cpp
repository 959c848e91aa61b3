#include "solvers/pde/uniform_term.hpp"

#include <cmath>

namespace spillway::pde {

UniformTerm::UniformTerm(const Terms& terms, TermId term, const Clock& clock)
    : number_(terms[term].value),
      in_branch_(terms[term].in_branch),
      picks_branch_(terms[term].picks_branch) {
  constexpr Index samples = 64;
  if (terms[term].kind == Kind::number) {
    return;
  }
  signal_.emplace(terms.key_of(term), terms.text_of(term));
  if (!in_branch_ && clock.steps > 0) {
    for (Index i = 0; i <= samples; ++i) {
      in_step(clock.step((clock.steps - 1) * i / samples), 0.5);
    }
    signal_->check_resolved(clock);
  }
}

/// A jump at the end of a step belongs to the step beyond it.
double UniformTerm::sample(Step step, double fraction) const {
  constexpr double nudge = 1e-6;
  const auto at = [&](double part) {
    return signal_->finite_at(step.start + part * step.length).value_or(NAN);
  };
  const double exact = at(fraction);
  if (fraction == 0.5 || picks_branch_) {
    return exact;
  }
  const double within = at(std::clamp(fraction, nudge, 1 - nudge));
  return std::abs(exact - within) > 0.01 * std::abs(exact - at(0.5)) ? within : exact;
}

double UniformTerm::in_step(Step step, double fraction) const {
  constexpr double tolerance = 5e-3;
  if (!signal_) {
    return number_;
  }
  const double value = sample(step, fraction);
  if (std::isfinite(value) && (picks_branch_ || !signal_->is_doubtful_in(step, step.length))) {
    return value;
  }
  const Triple<double> samples{sample(step, 0), sample(step, 0.5), sample(step, 1)};
  const double simpson = (samples[0] + 4 * samples[1] + samples[2]) / 6;
  if (!std::isfinite(simpson) && in_branch_) {
    return value;
  }
  signal_->at(step.start + step.length / 2);  // This refuses what is no number.
  const double mean = signal_->mean_over(step);
  const double size = std::max({std::abs(mean), std::abs(samples[0]), std::abs(samples[2])});
  return std::abs(mean - simpson) <= tolerance * size ? value : mean;
}

}  // namespace spillway::pde
