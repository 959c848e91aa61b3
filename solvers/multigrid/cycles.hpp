#pragma once

#include "solvers/multigrid/network_solver.hpp"
#include "solvers/multigrid/patches.hpp"
#include "solvers/multigrid/smoother.hpp"
#include "solvers/scheme/check.hpp"

namespace spillway::multigrid {

/// Solves a symmetric, linear equation whose sweeps are its steps. A cycle corrects the best field
/// by the aggregates' network and smooths it into a trial. The next best field is then the one of
/// least power that the trial and the last move can reach, as in conjugate gradients. So a cycle
/// needs the whole grid at its ends alone, and can be a single pass.
class Cycles {
 public:
  /// Makes a stage that writes to `result` what each cell of `field` gains.
  using Residual = std::function<Stage(FieldId field, FieldId result)>;

  /// `trial` is the field that the sweeps work on.
  Cycles(Equation& equation, FieldId trial, const Kinds& kinds);

  /// About how much the lead needs for so many aggregates, and for their solver.
  static Index likely_host_bytes(double aggregates, const Kinds& kinds);

  /// Gives a phase its cycles.
  void add_to(Phase& phase, const Residual& residual);
  const Patches& patches() const { return patches_; }
  /// A phase's results may lie here.
  FieldId move() const { return move_; }

  /// For a phase that starts or is resumed. See Patches::assign.
  void prepare(FieldStore& store, const Aggregates& aggregates,
               const std::function<bool(Index)>& wanted, unsigned held_faces, Index steps_done);
  /// After that, the lead can have the sums over each aggregate of what a stage writes.
  Vector sums_of(FieldStore& store, const std::function<Stage(FieldId result)>& make) const;
  /// It then needs their network.
  void use(Network network) { solver_.emplace(std::move(network)); }
  const Vector& solve_network(const Vector& inflows) { return solver_->solve(inflows, 1e-5); }

  CheckSchedule schedule() const { return {cycle_sweeps, state_.origin}; }
  Index sweeps_in_cycle(Index done) const { return (done - state_.origin) % cycle_sweeps; }
  /// The greatest magnitude in the last cycle's correction.
  double last_correction() const { return state_.correction; }

  /// These add to an equation's progress, and read from it. Progress that has none of this leaves
  /// the cycles to begin anew.
  void save(nlohmann::json& progress) const;
  void restore(const nlohmann::json& progress);
  std::vector<SavedValues> saved_values() const;
  void restore_values(const checkpoint::Reader& file);

 private:
  struct State {
    Index origin = 0;
    Index aggregates = -1;  ///< How many the lead's vectors are for.
    Index cycles = 0;
    double gain = 0;  ///< The next move is this much of the trial's, and `momentum` of the last.
    double momentum = 0;
    double curvature = 0;  ///< The power of that move.
    double correction = 0;
  };

  Stage correct() const;
  Stage sum_squares(bool of_trial) const;
  void send_correction(FieldStore& store);
  void take_trial(FieldStore& store);
  void choose_move(const std::array<double, product_count>& products);

  Equation& equation_;
  Patches patches_;
  FieldId trial_;
  FieldId best_;
  FieldId move_;
  FieldId scratch_;
  FieldId values_;
  FieldId products_;
  State state_;
  std::optional<NetworkSolver> solver_;
  Vector residual_;  ///< Of the best field after its next move, by aggregate.
  Vector change_;    ///< What that move does to it.
};

}  // namespace spillway::multigrid
