#pragma once

#include "solvers/heat/parts/parts.hpp"
#include "solvers/multigrid/smoother.hpp"
#include "solvers/scheme/check.hpp"

namespace spillway::heat {

/// What a steady solve is made from. With the curves' heat capacities, a step of one second is a
/// Jacobi sweep.
struct SteadyProblem {
  DeckValue deck;
  Settings settings;
  ClockAndReceivers timing;
  double reference;
  std::vector<PropertyCurves> curves;
  double tolerance;
};

/// Tells when rounding keeps the flows from balancing any better.
struct Stall {
  double least = 1e300;  ///< The imbalance in W, when it was last halved.
  Index least_at = 0;
  double excess = 1;  ///< The relative imbalance beyond what rounding could explain.

  void follow(Index iteration, double imbalance);
  bool has_lasted(Index iteration) const;
};

/// Sweeps until the flows balance and the temperatures stay. Methods differ in how they speed that
/// up.
class SteadySolve : public Parts {
 public:
  std::string progress() const final;
  void restore_progress(const std::string& json) final;
  void conclude(FieldStore& store) override;

 protected:
  explicit SteadySolve(SteadyProblem problem);

  virtual Index next_check(Index done) const = 0;
  /// Where a solve that does not converge ends.
  virtual Index last_iteration(Index done) const = 0;
  virtual multigrid::Acceleration acceleration(Index done) const = 0;
  /// How far the temperatures may still be from their own, where their `range` is that wide. It
  /// shows a small piece that is still far off, and whose flows are lost among the others.
  virtual double drift(const Readings& readings, double range) const = 0;
  /// Hears of each check that is on the schedule.
  virtual void learn(const Check& /*check*/) {}
  virtual void save_method(nlohmann::json& progress) const = 0;
  virtual void restore_method(const nlohmann::json& progress) = 0;

  /// This name is part of the checkpoint's format.
  static constexpr const char* saved_convergence = "convergence";

  DeckValue deck_;

 private:
  bool converged() const;
  DrivenTurn turn_of(Index step, Index turn) const final;
  DrivenTurn turn_before(Index step) const final;
  /// Returns the history's row.
  std::vector<double> judge(const Readings& readings);
  void observe(const Readings& readings, double mean);
  void warn_of_rounding() const;
  /// Out of every cell at once, in W.
  double flow_of_one_degree() const;
  std::optional<std::string> shortfall() const;

  double tolerance_;
  bool comes_to_rest_;
  DriveValues drives_;
  std::shared_ptr<const std::vector<formula::Cover>> no_covers_ =
      std::make_shared<const std::vector<formula::Cover>>();
  Check scheduled_;                 ///< The last on the schedule.
  Check latest_;                    ///< That, or one at the cap.
  std::array<double, 2> scales_{};  ///< The flow and the range of temperatures at the first check.
  Stall stall_;
};

/// By multigrid, for constant properties and no radiation.
std::unique_ptr<Equation> linear_solve(SteadyProblem problem);
std::unique_ptr<Equation> nonlinear_solve(SteadyProblem problem);

}  // namespace spillway::heat
