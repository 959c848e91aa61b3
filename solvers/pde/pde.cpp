#include "solvers/pde/pde.hpp"

#include <fmt/format.h>

#include "solvers/pde/blow_up.hpp"
#include "solvers/pde/interpolation.hpp"
#include "solvers/pde/stepping.hpp"

namespace spillway::pde {
namespace {

TypedScheme describe(const Equation& equation, const System& system, const Stability& stability) {
  TypedScheme scheme{.equations = system.equations,
                     .method = std::string(method_names[static_cast<int>(system.scheme.method)]),
                     .order = system.scheme.order,
                     .stable_dt = stability.stable_dt,
                     .is_linear = stability.is_linear};
  for (const Stage& stage : equation.phases[0].step) {
    TypedScheme::Sweep& sweep = scheme.stages.emplace_back();
    for (const FieldId field : stage.writes) {
      sweep.writes.push_back(equation.fields()[field].name);
    }
    for (const FieldRead& read : stage.reads) {
      sweep.reach = std::max(sweep.reach, std::ranges::max(read.reach.up.items));
    }
    sweep.cell_bytes = (std::ssize(stage.reads) + std::ssize(stage.writes)) *
                       value_bytes(equation.grid().precision);
  }
  return scheme;
}

}  // namespace

std::unique_ptr<Equation> read_equation(const EquationInput& input) {
  const DeckValue& deck = input.deck;
  System system(deck);
  auto [clock, receivers] = read_time_and_receivers(deck, system.grid(), {HUGE_VAL, HUGE_VAL});
  Faces faces(system);
  const FaceStability at_faces(deck["pde"], system, faces, clock);
  const Storage storage(system, faces, clock);

  const std::vector<CellIndex> cells = sample_cells(system);
  const Stability stability(system, faces, at_faces, cells, clock);
  const std::vector<Scale> scales = scales_of(system, cells, clock, stability);
  Overview overview;
  system.scheme.grid.precision =
      choose_precision(deck["grid"]["precision"], system, scales, clock, overview);
  for (const Variable& variable : system.variables) {
    overview.fields.push_back(variable.start->range(variable.name, ""));
  }
  for (const Input& constant : system.inputs) {
    overview.fields.push_back(constant.values.range(constant.name, ""));
  }

  auto equation = std::make_unique<InterpolatedEquation>(system, faces, clock);
  equation->receivers = std::move(receivers);
  declare_stepping(*equation, {system, faces, storage, equation->stored.layout});
  watch_for_blow_up(*equation, deck, stability, scales, at_faces.fault);
  overview.typed = describe(*equation, system, stability);
  equation->overview = std::move(overview);
  return equation;
}

}  // namespace spillway::pde
