#include "solvers/heat/heat.hpp"

#include "solvers/heat/dose.hpp"
#include "solvers/heat/parts/steady.hpp"
#include "solvers/heat/parts/transient.hpp"
#include "solvers/heat/plain.hpp"

namespace spillway::heat {

std::unique_ptr<Equation> read_equation(const EquationInput& input) {
  Settings settings = read_settings(input.deck, input.check_early);
  if (settings.method != Method::steady && wants_dose(input.deck)) {
    settings.dose_step = step_for_dose(input.deck, settings);
  }
  if (settings.is_plain()) {
    return plain_equation(input.deck, std::move(settings));
  }
  // Few such decks could show beforehand that float32 will do.
  if (!input.deck["grid"]["precision"]) {
    settings.grid.precision = Precision::float64;
  }
  const bool is_steady = settings.method == Method::steady;
  return (is_steady ? steady_equation : transient_equation)(input.deck, std::move(settings));
}

}  // namespace spillway::heat
