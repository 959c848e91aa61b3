#include "solvers/cells.hpp"
#include "solvers/heat/parts/outlets.hpp"
#include "solvers/heat/parts/steady_solve.hpp"
#include "solvers/multigrid/branches.hpp"
#include "solvers/multigrid/cycles.hpp"

namespace spillway::heat {
namespace {

/// A material with a contact shares no aggregate, since the temperature jumps there.
multigrid::Kinds kinds_of(const Settings& settings) {
  const auto count = static_cast<int>(settings.materials.size());
  std::vector<double> conductivities(count);
  std::ranges::transform(settings.materials, conductivities.begin(), &Material::conductivity);
  multigrid::Kinds kinds = multigrid::kinds_by_conductivity(conductivities);
  for (int own = 0; own < count; ++own) {
    for (int other = 0; other < count && kinds[own] != multigrid::no_kind; ++other) {
      kinds[own] = settings.contact(own, other) > 0 ? count + own : kinds[own];
    }
  }
  return kinds;
}

class LinearSolve final : public SteadySolve {
 public:
  explicit LinearSolve(SteadyProblem problem)
      : SteadySolve(std::move(problem)),
        kinds_(kinds_of(settings_)),
        cycles_(*this, temperature_, kinds_) {
    phases[0].end.likely_length = std::min(multigrid::likely_sweeps, clock.steps);
    phases[0].prepare = std::bind_front(&LinearSolve::prepare, this);
    cycles_.add_to(phases[0], write_gains_);
    lead_bytes = multigrid::Cycles::likely_host_bytes(
        settings_.image
            ? multigrid::Aggregates::likely_count(settings_.image->labels.values(), kinds_)
            : multigrid::Aggregates::block_count(grid().shape),
        kinds_);
  }

  void examine(FieldStore& store) override {
    Parts::examine(store);
    aggregates_ = multigrid::Aggregates(stored, kinds_, store, labels_);
    if (may_have_trapped_pieces(settings_)) {
      check_pieces(deck_, settings_, *this, aggregates_, store);
    }
  }

  std::vector<SavedValues> saved_values() const override { return cycles_.saved_values(); }
  void restore_values(const checkpoint::Reader& file) override { cycles_.restore_values(file); }

 private:
  void prepare(FieldStore& store, Index steps_done) {
    cycles_.prepare(
        store, aggregates_, [](Index) { return true; }, 0, steps_done);
    cycles_.use(multigrid::Network::of(branches_of(aggregates_, conductances()),
                                       cycles_.sums_of(store, write_sinks_)));
  }

  /// In W/(m^3 K), as the gains are in W/m^3.
  multigrid::Conductances conductances() const {
    const Layout& layout = stored.layout;
    const Triple<double> weights = inverse_squares(grid());
    multigrid::Conductances found{.contact = [this, spacing = layout.from_user(grid().spacing)](
                                                 Label low, Label high, int axis) {
      return settings_.contact(low, high) * spacing[axis];
    }};
    for (const MaterialLaws& laws : settings_.laws) {
      Triple<double> within{};
      for (int axis = 0; axis < 3; ++axis) {
        within[axis] = laws.conductivity[axis].at(0) * weights[axis];
      }
      found.within.push_back(layout.from_user(within));
    }
    return found;
  }

  Index next_check(Index done) const override { return cycles_.schedule().next(done); }
  Index last_iteration(Index done) const override {
    return cycles_.schedule().last(done, clock.steps);
  }
  multigrid::Acceleration acceleration(Index done) const override {
    return multigrid::chebyshev_acceleration(multigrid::least_damped,
                                             cycles_.sweeps_in_cycle(done));
  }
  double drift(const Readings& /*readings*/, double /*range*/) const override {
    return cycles_.last_correction();
  }
  void save_method(nlohmann::json& progress) const override { cycles_.save(progress); }
  void restore_method(const nlohmann::json& progress) override { cycles_.restore(progress); }

  multigrid::Kinds kinds_;
  multigrid::Cycles cycles_;
  multigrid::Aggregates aggregates_;
};

}  // namespace

std::unique_ptr<Equation> linear_solve(SteadyProblem problem) {
  return std::make_unique<LinearSolve>(std::move(problem));
}

}  // namespace spillway::heat
