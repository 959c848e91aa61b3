#include "app/general_heat.hpp"

#include "app/general_heat_update.hpp"
#include "solvers/heat/keys.hpp"
#include "solvers/heat/limits.hpp"
#include "solvers/heat/weights.hpp"
#include "solvers/scheme/stages.hpp"
#include "solvers/sections/keys.hpp"

namespace spillway {

KnownEquation general_heat() {
  const auto read = [](const EquationInput& input) {
    const heat::Settings settings = heat::read_settings(input.deck, input.check_early);
    const Clock clock =
        read_clock(input.deck["time"], heat::step_limits(settings), LastStep::whole);
    auto equation = std::make_unique<Equation>(StoredGrid(settings.grid), clock);
    const FieldId field =
        equation->add_field({.name = "temperature", .values = settings.initial.values()});
    const GeneralHeat update{
        {heat::step_weights<float>(settings, equation->stored.layout, clock, 0, 0)}};
    equation->add_stage(
        general_stage(*equation, {field}, {field}, [update](StageCall&) { return update; }));
    return equation;
  };
  return {{heat::deck_sections().front(), schema::time_section(schema::time())}, read};
}

}  // namespace spillway
