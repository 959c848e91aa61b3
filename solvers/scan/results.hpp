#pragma once

#include "solvers/scan/sample.hpp"
#include "solvers/scheme/check.hpp"

namespace spillway::scan {

/// What an equation finds of the sample, as its results and messages name it.
struct Property {
  std::string key;    ///< Along one axis.
  std::string words;  ///< The same in a sentence.
  std::string name;   ///< As in "conductivity_tensor".
  std::string unit;   ///< With a space before it.
  std::string path;   ///< What a blocked sample lacks.
  /// The greatest imbalance and change at which it is within the tolerance.
  double most_imbalance;
  double most_change;
  /// By label, if the equation has a tortuosity.
  std::vector<double> conductivities;
  /// After so many iterations, the change must be smaller in proportion.
  Index slow_beyond = max_steps;
  /// Rounding may leave an imbalance of this over the answer. That is let pass up to `most_noise`.
  double noise = 0;
  double most_noise = 0;

  bool is_found(const Check& check) const {
    const double slowness = static_cast<double>(check.iteration) / static_cast<double>(slow_beyond);
    const bool is_noise = check.imbalance * check.answer < noise && check.imbalance <= most_noise;
    return (check.imbalance <= most_imbalance || is_noise) &&
           check.change * std::max(slowness, 1.0) <= most_change;
  }
};

/// How far the solve along one axis has got.
struct Solved {
  Check check;
  /// The mean flux along each of the user's axes, in the property's unit. Only tensors need it.
  Triple<double> column{};
};

Answer answer_of(const Property& property, const Settings& settings, const Sample& sample,
                 const Triple<Solved>& solved);

}  // namespace spillway::scan
