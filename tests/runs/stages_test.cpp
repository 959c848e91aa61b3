#include "solvers/scheme/stages.hpp"

#include <cmath>

#include <gmock/gmock.h>

#include "kernels/openmp/general.hpp"
#include "run/field_arrays.hpp"
#include "run/problem.hpp"
#include "run/workload.hpp"
#include "tests/simulator/simulator.hpp"
#include "tests/support/same_bits.hpp"

namespace spillway::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// It declares a star of one cell, and reads wherever it is told to.
struct Overreaching {
  using Real = float;
  static constexpr auto reads() { return Array{Reach::star(1)}; }
  static constexpr int outputs = 1;

  int dx;
  int dz;

  template <class Cell>
  Array<Real, 1> operator()(const Cell& cell) const {
    return {cell(0, dx, 0, dz)};
  }
};

std::vector<float> row_read_at(int dx, int dz) {
  std::vector<float> from{1, 2, 3, 4};
  std::vector<float> to(4);
  const auto operand = [](std::vector<float>& row) {
    const Axis one{1, Axis::Ends::periodic};
    return Operand{{reinterpret_cast<unsigned char*>(row.data()), 16, 0, 1},
                   {Axis{4, Axis::Ends::mirror_beyond, false, true}, one, one}};
  };
  openmp::run(
      GeneralSweep<Overreaching>{{{4, 1, 1}, 4}, 0, 1, 0, {operand(from)}, {operand(to)}, {dx, dz}},
      all_rows);
  return to;
}

TEST(DeclaredReach, AReadBeyondItEndsTheProgram) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EQ(row_read_at(1, 0), (std::vector<float>{2, 3, 4, -4}));
  EXPECT_DEATH(row_read_at(2, 0), "input 0 at .2, 0, 0.");
  EXPECT_DEATH(row_read_at(0, -2), "input 0 at .0, 0, -2.");
  EXPECT_DEATH(row_read_at(1, 1), "input 0 at .1, 0, 1.");
}

TEST(DeclaredReach, AStageThatWouldDependOnThePlanIsRefused) {
  Equation equation(StoredGrid(Grid{{4, 4, 4}}, {false, false, true}), Clock::counting(1));
  const FieldId kept = equation.add_field({.name = "kept"});
  const FieldId brief = equation.add_field({.name = "brief", .lifetime = Lifetime::temporary});
  const FieldId fixed = equation.add_field({.name = "fixed", .lifetime = Lifetime::constant});
  const auto expect_refusal = [&](Stage stage, const char* reason) {
    equation.phases[0].step = {std::move(stage)};
    EXPECT_THAT([&] { FieldArrays{equation}; }, ThrowsMessage<std::logic_error>(HasSubstr(reason)));
  };
  expect_refusal({{{brief}}, {kept}}, "brief is temporary");
  expect_refusal({{{kept}}, {fixed}}, "fixed is constant");
  expect_refusal({.reads = {{kept, Reach::star(1)}}, .writes = {kept}, .coverage = 0.5},
                 "only some of it");
  expect_refusal({.writes = {kept}, .planes = {0, 2}}, "periodic ghosts");
  equation.phases[0].swaps = {{kept, brief}};
  expect_refusal({{{kept}}, {kept}}, "can only swap");
}

TEST(IdleArrays, NeverCrossTheLink) {
  const TestFolder folder;
  const auto deck = folder.write("deck.toml", R"(
    grid = { shape = [16, 16, 64], spacing = 1, precision = "float32" }
    heat = { conductivity = 1, heat_capacity = 1, initial = "z" }
    time = { dt = 0.1, steps = 12 }
    run = { memory = "staged", cpu_share = 0, slab = 8, steps_per_pass = 4 }
    statistic = [{ type = "maximum", start = 0.85 }])");
  constexpr Index field_bytes = 16 * 16 * 64 * 4;
  Simulator simulator({});
  const EngineStatistics moved = run_deck(deck, {}, simulator.machine()).performance.engine;
  // The temperature crosses in all three passes, and its maximum only in the last.
  EXPECT_EQ(moved.bytes_to_device, 4 * field_bytes);
  EXPECT_EQ(moved.bytes_to_host, 4 * field_bytes);
}

/// Linear weights at a cell's centre or a node are the mean that outputs take there.
TEST(StaggeredFields, ReceiversAgreeWithTheOutputAtItsOwnPoints) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const RandomStages random(dice, random_shape(dice, {9, 8, 7}));
    Ranks alone;
    const Grid grid = Problem(random.deck(), {}, alone, {.equations = test_equations()}).grid();
    const Triple<Index> cell{dice.between(0, grid.shape[0] - 1), dice.between(0, grid.shape[1] - 1),
                             dice.between(0, grid.shape[2] - 1)};
    const Datasets found =
        run_deck(random.deck(),
                 {"run.backend=cpu", "receivers.fields=['f2', 'potential']",
                  fmt::format("receivers.position=[{}, {}, {}]", grid.centre(0, cell[0]),
                              grid.centre(1, cell[1]), grid.centre(2, cell[2]))})
            .datasets;
    EXPECT_FALSE(found.contains("receivers.h5:/f1"));
    for (const std::string name : {"potential", "f2"}) {
      EXPECT_NEAR(found.at("receivers.h5:/" + name).back(),
                  found.at("final.h5:/" +
                           name)[(cell[2] * grid.shape[1] + cell[1]) * grid.shape[0] + cell[0]],
                  1e-5)
          << seed;
    }
  }
}

/// The example in docs/adding-an-equation.md, against the same equations written out plainly.
TEST(WiredStep, IsNotFusedOnceItHasAnotherStage) {
  Ranks alone;
  const Problem problem(SPILLWAY_SOURCE_DIR "/docs/examples/gray_scott/deck.toml", {}, alone,
                        {.equations = test_equations()});
  ASSERT_TRUE(can_fuse(*problem.equation));
  problem.equation->add_stage({});
  EXPECT_FALSE(can_fuse(*problem.equation));
}

TEST(GrayScottExample, MatchesAPlainLoop) {
  constexpr int nx = 48;
  constexpr int ny = 40;
  std::vector<double> u(nx * ny);
  std::vector<double> v(nx * ny);
  for (int cell = 0; cell < nx * ny; ++cell) {
    const bool seeded = cell % nx >= 15 && cell % nx < 25 && cell / nx >= 13 && cell / nx < 19;
    u[cell] = seeded ? 0.5 : 1;
    v[cell] = seeded ? 0.25 : 0;
  }
  const auto laplacian = [](const std::vector<double>& field, int cell) {
    const int x = cell % nx;
    const int y = cell / nx;
    return field[y * nx + (x + 1) % nx] + field[y * nx + (x + nx - 1) % nx] +
           field[(y + 1) % ny * nx + x] + field[(y + ny - 1) % ny * nx + x] - 4 * field[cell];
  };
  std::vector<double> most = v;
  std::vector<double> trace{v[16 * nx + 20]};
  for (int step = 1; step <= 200; ++step) {
    const std::vector<double> old_u = u;
    const std::vector<double> old_v = v;
    for (int cell = 0; cell < nx * ny; ++cell) {
      const double reaction = old_u[cell] * old_v[cell] * old_v[cell];
      u[cell] += 0.5 * (0.16 * laplacian(old_u, cell) - reaction + 0.04 * (1 - old_u[cell]));
      v[cell] += 0.5 * (0.08 * laplacian(old_v, cell) + reaction - 0.1 * old_v[cell]);
      most[cell] = std::max(most[cell], v[cell]);
    }
    if (step % 10 == 0) {
      trace.push_back(v[16 * nx + 20]);
    }
  }
  ASSERT_GT(std::ranges::max(v), 0.2);

  const std::filesystem::path deck = SPILLWAY_SOURCE_DIR "/docs/examples/gray_scott/deck.toml";
  const Results results = run_deck(deck, {"run.backend=cpu"});
  const auto expect_near = [&](const char* name, const std::vector<double>& expected) {
    EXPECT_THAT(results.datasets.at(name), testing::Pointwise(testing::DoubleNear(1e-4), expected))
        << name;
  };
  expect_near("final.h5:/u", u);
  expect_near("final.h5:/v", v);
  expect_near("statistics.h5:/v_maximum", most);
  expect_near("receivers.h5:/v", trace);
  EXPECT_THAT(results.history, testing::StartsWith("step,time,u_min,u_max,u_mean,u_rms,v_min,"));
  EXPECT_THAT(results.history, HasSubstr("\n0,0,0.5,1,0.984375,"));

  // With no statistic to cut it short, its stage takes two steps, and the probe sees between them.
  const Overrides plain{"run.backend=cpu", "statistic=[]", "receivers.interval=0.5"};
  const Results fused = run_deck(deck, plain + Overrides{"run.fusion=true"});
  EXPECT_TRUE(fused.fused);
  EXPECT_EQ(differences(run_deck(deck, plain + Overrides{"run.fusion=false"}), fused), "");
}

}  // namespace
}  // namespace spillway::test
