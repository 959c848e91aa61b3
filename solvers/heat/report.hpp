#pragma once

#include "solvers/heat/settings.hpp"
#include "solvers/scheme/field_store.hpp"

namespace spillway::heat {

/// What is known of some cells' values.
struct CellSums {
  double min = HUGE_VAL;
  double max = -HUGE_VAL;
  double sum = 0;
  Index cells = 0;

  void merge(const CellSums& other) {
    *this = {std::min(min, other.min), std::max(max, other.max), sum + other.sum,
             cells + other.cells};
  }
};

/// A field's stored values by label, on every rank and with the same bits for any number of them.
std::vector<CellSums> sums_by_material(const Equation& equation, FieldStore& store, FieldId field);

/// Heat into the matter, by where it comes from.
struct Inflows {
  std::array<double, surface_count> surfaces{};
  double source = 0;
  double blood = 0;

  double total() const;
};

/// The flows in W through plain faces of the grid that have those values.
Inflows plain_face_flows(const Equation& equation, FieldStore& store, FieldId temperature,
                         const Settings& settings,
                         const std::array<FaceValues, face_count>& values);

/// What engineers report of the end of a run.
struct Report {
  struct Balance {
    Inflows heats;  ///< Since the start, J.
    double stored;
    double turnover;  ///< The heat that has entered or left any cell from outside.
  };
  struct Solve {
    Index iterations;
    double imbalance;
    bool converged;
  };

  std::vector<CellSums> temperatures;  ///< By label, from `reference`.
  double reference = 0;
  Inflows flows;  ///< W
  std::optional<double> exposed_area;
  std::vector<double> exposed_flows;  ///< For each of the settings' solids, if they are few.
  std::vector<CellSums> liquid;       ///< By label, if anything melts.
  std::optional<Balance> balance;
  std::optional<Solve> solve;

  Answer answer(const Settings& settings) const;
};

}  // namespace spillway::heat
