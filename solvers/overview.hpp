#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/index.hpp"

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

/// How equations that a deck types out were understood, and are solved.
struct TypedScheme {
  struct Sweep {
    std::vector<std::string> writes;
    int reach = 0;         ///< In cells.
    Index cell_bytes = 0;  ///< That it reads and writes.
  };

  std::vector<std::string> equations;
  std::string method;
  int order;
  std::vector<Sweep> stages;
  double stable_dt;  ///< An estimate, which may be infinite.
  bool is_linear;    ///< Otherwise that is for the initial values.

  Index step_bytes() const {
    Index bytes = 0;
    for (const Sweep& stage : stages) {
      bytes += stage.cell_bytes;
    }
    return bytes;
  }
};

/// What a deck will simulate, so that a user can see a slip in the plan.
struct Overview {
  std::vector<FieldRange> fields;
  std::vector<MaterialFraction> materials;
  std::optional<double> points_per_wavelength;  ///< Of the shortest wave.
  std::vector<ExpectedError> errors;
  std::optional<TypedScheme> typed;
};

}  // namespace spillway
