#pragma once

#include <optional>
#include <string>
#include <vector>

namespace spillway {

struct FieldRange {
  std::string name;
  std::string unit;
  double min;
  double max;
  bool sampled = false;  ///< Then some cells may lie outside it.
};

struct MaterialFraction {
  std::string name;
  double fraction;  ///< Of the cells.
  bool sampled = false;
};

struct ExpectedError {
  std::string cause;  ///< One word, which is its key in JSON.
  double fraction;
  std::string measure;  ///< What it is a fraction of, as words that follow the number.
};

/// What a deck will simulate, so that a user can see a slip in the plan.
struct Overview {
  std::vector<FieldRange> fields;
  std::vector<MaterialFraction> materials;
  std::optional<double> points_per_wavelength;  ///< Of the shortest wave.
  std::vector<ExpectedError> errors;
};

}  // namespace spillway
