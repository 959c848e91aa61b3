#include "solvers/sections/file_values.hpp"

#include <fmt/format.h>

#include "io/field/mapped_volume.hpp"
#include "io/field/regridded_volume.hpp"
#include "io/field/repeated_volume.hpp"
#include "io/formula/recomputed_volume.hpp"
#include "solvers/sections/signal.hpp"

namespace spillway {

std::unique_ptr<Volume> converted(std::unique_ptr<Volume> values, const DeckValue& table,
                                  std::optional<double> factor, Grid& model, const Grid& grid) {
  const std::string name = table["file"].text();
  if (factor) {
    values = mapped(
        std::move(values), [scale = *factor](double value) { return scale * value; },
        [name](double, const std::string& cell) {
          return fmt::format("{} holds NaN at {}; every value must be a finite number", name, cell);
        });
  }
  const DeckValue key = table["formula"];
  if (!key) {
    return values;
  }
  const std::string text = read_formula(key, "value, x, y and z");
  Expression formula = key.blame([&] { return Expression(text, {"x", "y", "z", "value"}); });
  if (!formula.uses(3)) {
    key.warn(fmt::format("does not use value, so what {} holds has no effect", name));
  }
  // The formula must see every position that the grid has, and every sample that the file has.
  Grid finer = model;
  for (int axis = 0; axis < 3; ++axis) {
    if (formula.uses(axis) &&
        (!model.spans(axis) || model.spacing[axis] > (1 + 1e-9) * grid.spacing[axis])) {
      finer.shape[axis] = grid.shape[axis];
      finer.spacing[axis] = grid.spacing[axis];
      finer.origin[axis] = grid.origin[axis];
    }
  }
  if (finer.shape != model.shape || finer.spacing != model.spacing ||
      finer.origin != model.origin) {
    values = repeated(regridded(std::move(values), model, finer, averaged), finer.shape);
    model = finer;
  }
  return recomputed(std::move(values), model, std::move(formula), name);
}

}  // namespace spillway
