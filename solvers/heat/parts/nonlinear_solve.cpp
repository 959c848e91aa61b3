#include <numbers>

#include <nlohmann/json.hpp>

#include "solvers/cells.hpp"
#include "solvers/heat/parts/chebyshev.hpp"
#include "solvers/heat/parts/outlets.hpp"
#include "solvers/heat/parts/steady_solve.hpp"

namespace spillway::heat {

// These names are part of the checkpoint's format.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chebyshev, interval, lowest, cycle_start, cycle_residual)

namespace {

/// The least eigenvalue of a sweep over one material, from a fixed face to an insulated one.
double open_eigenvalue(const Grid& grid) {
  const Triple<double> weights = inverse_squares(grid);
  return std::pow(std::numbers::pi / (2 * grid.longest_side()), 2) /
         (2 * (weights[0] + weights[1] + weights[2]));
}

class NonlinearSolve final : public SteadySolve {
 public:
  explicit NonlinearSolve(SteadyProblem problem)
      : SteadySolve(std::move(problem)),
        chebyshev_(Chebyshev::starting(std::ranges::max(grid().shape), open_eigenvalue(grid()))) {
    constexpr Index per_cell_of_length = 50;
    phases[0].end.likely_length =
        std::min(per_cell_of_length * std::ranges::max(grid().shape), clock.steps);
    phases[0].measurements.push_back(tally_of_moves());
    if (may_have_trapped_pieces(settings_)) {
      lead_bytes = multigrid::Aggregates::likely_bytes(
          multigrid::Aggregates::likely_count(settings_.image->labels.values(), kinds()), kinds());
    }
  }

  void examine(FieldStore& store) override {
    Parts::examine(store);
    if (may_have_trapped_pieces(settings_)) {
      check_pieces(deck_, settings_, *this, {stored, kinds(), store, labels_}, store);
    }
  }

 private:
  static constexpr const char* saved_net_flow = "net_flow";

  /// All matter is alike for finding its pieces.
  multigrid::Kinds kinds() const {
    multigrid::Kinds kinds;
    for (std::size_t label = 0; label < settings_.materials.size(); ++label) {
      kinds.push_back(settings_.is_void(label) ? multigrid::no_kind : 0);
    }
    return kinds;
  }

  Index next_check(Index done) const override { return chebyshev_.next_check(done); }
  Index last_iteration(Index done) const override { return std::max(done, clock.steps); }
  multigrid::Acceleration acceleration(Index done) const override {
    return chebyshev_.acceleration(done);
  }

  /// It is how far the fastest cell would go on in as many iterations again. Rounding limits
  /// float32's reach. It also shakes cells both ways, by far more than one unit, which is no drift.
  double drift(const Readings& readings, double range) const override {
    constexpr Index most_in_float32 = 1000;
    const bool is_coarse = grid().precision == Precision::float32;
    const Totals moves = readings.totals(readings.records.size() - 1);
    const double up = std::max(moves.max, 0.0);
    const double down = std::max(-moves.min, 0.0);
    const double shaking = std::min(2 * std::min(up, down), (is_coarse ? 1e-2 : 1e-11) * range);
    const Index iterations =
        is_coarse ? std::min(readings.steps_done, most_in_float32) : readings.steps_done;
    return std::max(std::max(up, down) - shaking, 0.0) * static_cast<double>(iterations);
  }

  void learn(const Check& check) override {
    chebyshev_.adapt(check);
    if (const double net = findings().flows.total(); std::exchange(net_flow_, net) * net < 0) {
      chebyshev_.note_swing(check);
    }
  }

  void save_method(nlohmann::json& progress) const override {
    progress[saved_convergence].update(chebyshev_);
    progress[saved_net_flow] = net_flow_;
  }

  void restore_method(const nlohmann::json& progress) override {
    progress.at(saved_convergence).get_to(chebyshev_);
    progress.at(saved_net_flow).get_to(net_flow_);
  }

  Chebyshev chebyshev_;
  double net_flow_ = 0;  ///< At the last check.
};

}  // namespace

std::unique_ptr<Equation> nonlinear_solve(SteadyProblem problem) {
  return std::make_unique<NonlinearSolve>(std::move(problem));
}

}  // namespace spillway::heat
