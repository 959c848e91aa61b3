#include "docs/examples/gray_scott/gray_scott.hpp"

#include "docs/examples/gray_scott/update.hpp"
#include "solvers/scheme/fused_step.hpp"
#include "solvers/sections/grid_section.hpp"
#include "solvers/sections/input_field.hpp"
#include "solvers/sections/keys.hpp"

namespace spillway::gray_scott {

Keys deck_sections() {
  using namespace schema;
  const Schema keys = table({{"u", field(), "The first chemical at t = 0"},
                             {"v", field(), "The second chemical"},
                             {"feed", number(), "F"},
                             {"kill", number(), "k"},
                             {"diffusivity", number(), "D, in m²/s"}});
  return {{"gray_scott", keys, "Two chemicals that react"}, time_section(schema::time())};
}

std::unique_ptr<Equation> read_equation(const EquationInput& input) {
  const DeckValue keys = input.deck["gray_scott"].allow_only(deck_sections().front().schema);
  const Grid grid = read_grid(input.deck["grid"], [&] { return field_file_outline(keys["u"]); });
  const double h = input.deck["grid"]["spacing"].positive();
  const double feed = keys["feed"].non_negative();
  const double kill = keys["kill"].non_negative();
  const double rate = keys["diffusivity"].positive() / (h * h);

  const double stable = 2 / (4 * grid.dimensions() * rate + 1 + feed + kill);
  auto [clock, receivers] = read_time_and_receivers(input.deck, grid, {0.9 * stable, stable});
  auto equation = std::make_unique<Equation>(StoredGrid(grid, {true, true, true}), clock);
  equation->receivers = std::move(receivers);

  const FieldId u =
      equation->add_field({.name = "u", .values = read_field(keys["u"], grid).values()});
  const FieldId v =
      equation->add_field({.name = "v", .values = read_field(keys["v"], grid).values()});
  with_real(grid.precision, [&]<class Real>(Real) {
    add_wired_step(*equation, {u, v}, [=](StageCall& call) {
      const auto real = [](double value) { return static_cast<Real>(value); };
      return WiredStep<Real>{
          {real(call.step().length), real(feed), real(kill), {real(rate), real(rate / 2)}}};
    });
  });
  return equation;
}

}  // namespace spillway::gray_scott
