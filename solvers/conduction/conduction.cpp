#include "solvers/conduction/conduction.hpp"

#include <fmt/format.h>

#include "solvers/conduction/results.hpp"
#include "solvers/conduction/solve.hpp"

namespace spillway::conduction {
namespace {

/// A phase for each axis.
template <class Real>
class Conduction final : public Equation {
 public:
  explicit Conduction(Settings settings)
      : Equation(settings.stored,
                 Clock::counting(settings.max_iterations * std::ssize(settings.axes))),
        settings_(std::move(settings)) {
    overview = {.fields = {{"conductivity", "", std::ranges::min(settings_.conductivities),
                            std::ranges::max(settings_.conductivities)}},
                .errors = {{"iteration", settings_.tolerance, "of the conductivity, at most"}}};
    add_materials(*this, settings_.image);
    for (const double conductivity : settings_.conductivities) {
      model.is_void.push_back(conductivity == 0);
    }
    const Iterates iterates{add_field({.name = "potential"}),
                            add_field({.name = "previous_potential", .shown = Shown::never}),
                            *model.labels};
    for (int component = 0; component < 3; ++component) {
      if (settings_.flux && grid().spans(component)) {
        fluxes_[component] = add_field({.name = fmt::format("flux_{}", axis_names[component]),
                                        .lifetime = Lifetime::result,
                                        .lies_in = iterates.previous});
      }
    }
    const FaceTable<Real> faces(settings_.conductivities, tables);
    phases.clear();
    for (const int axis : settings_.axes) {
      phases.push_back(phase_along(axis, {settings_, axis, iterates, faces}));
      phases.back().swaps = {{iterates.potential, iterates.previous}};
    }
    history_columns = {"axis", "effective_conductivity", "flux_imbalance", "change"};
    adjustable_keys = {"conduction.max_iterations"};
    if (!settings_.all_axes) {  // Finished axes could not be taken further.
      adjustable_keys.insert(adjustable_keys.end(), {"conduction.tolerance", "conduction.flux"});
    }
  }

  void examine(FieldStore& store) override {
    std::map<int, Edges> solves;
    for (const int axis : settings_.axes) {
      solves[axis] = edges_along(settings_, axis);
    }
    sample_ = Sample(solves, settings_.conductivities, store, *model.labels);
  }
  std::string progress() const override { return progress_.text(); }
  void restore_progress(const std::string& json) override { progress_ = Progress::from_text(json); }
  std::optional<Answer> answer() const override { return answer_of(settings_, sample_, progress_); }

 private:
  Phase phase_along(int axis, const Solve<Real>& solve) {
    Convergence& convergence = progress_.axes[axis];
    convergence = Convergence::starting(grid().shape[axis], solve.open_eigenvalue());
    Phase phase{.end = end_along(axis),
                .start = [this, solve](FieldStore& store) { solve.start(store, sample_); },
                .step = {settings_.conductivities.size() <= 2
                             ? solve.template relax<Materials::two>(convergence)
                             : solve.template relax<Materials::many>(convergence)},
                .measurements = solve.measurements(),
                .row = [this, solve,
                        axis](const Readings& found) { return judge(axis, solve.check(found)); },
                .final_file = settings_.all_axes ? output_names::final_along(axis)
                                                 : output_names::final_field};
    for (int component = 0; component < 3; ++component) {
      if (fluxes_[component]) {
        phase.results.push_back(solve.write_flux(component, *fluxes_[component]));
      }
    }
    return phase;
  }

  EndRule end_along(int axis) const {
    constexpr Index per_cell_of_length = 20;
    const Convergence& convergence = progress_.axes[axis];
    return {[this, axis](Index done) {
              return answered(axis) ? done : std::max(done, settings_.max_iterations);
            },
            std::min(per_cell_of_length * grid().shape[axis], settings_.max_iterations),
            [&convergence](Index done) { return convergence.next_check(done); },
            [this, axis] { return shortfall(axis); },
            [axis, &check = convergence.latest] {
              return check.iteration == 0
                         ? ""
                         : fmt::format("along {}: {:.6g}, balanced to {:.1e}", axis_names[axis],
                                       check.answer, check.imbalance);
            }};
  }

  /// Returns the history's row.
  std::vector<double> judge(int axis, const Check& check) {
    // A resumed run records its first step again, even if that ended the axis before.
    const int judged = check.iteration == 0 ? last_judged_axis() : axis;
    Convergence& convergence = progress_.axes[judged];
    if (check.iteration > convergence.scheduled.iteration) {
      convergence.observe(check, check.answer);
    } else {
      convergence.latest = convergence.scheduled;
    }
    const Check& latest = convergence.latest;
    return {static_cast<double>(judged), latest.answer, latest.imbalance, latest.change};
  }

  int last_judged_axis() const {
    return *std::find_if(settings_.axes.rbegin(), settings_.axes.rend(),
                         [&](int along) { return progress_.axes[along].latest.iteration > 0; });
  }

  bool answered(int axis) const {
    return !sample_.percolates(axis) || progress_.axes[axis].meets(settings_.tolerance);
  }

  std::optional<std::string> shortfall(int axis) const {
    if (answered(axis)) {
      return std::nullopt;
    }
    const Check& check = progress_.axes[axis].latest;
    return fmt::format(
        "not converged along {} after {} iterations: the effective conductivity is about {:.6g}, "
        "with the flux balanced to {:.2g} and a last change of {:.2g}, against a tolerance of {}; "
        "{}{}raise conduction.max_iterations or conduction.tolerance",
        axis_names[axis], check.iteration, check.answer, check.imbalance, check.change,
        settings_.tolerance, axis != settings_.axes.back() ? "later axes were not tried; " : "",
        std::is_same_v<Real, float> ? R"(set grid.precision = "float64", or )" : "");
  }

  Settings settings_;
  Triple<std::optional<FieldId>> fluxes_;
  Sample sample_;
  Progress progress_;
};

}  // namespace

std::unique_ptr<Equation> read_equation(const EquationInput& input) {
  Settings settings = read_settings(input.deck, input.check_early);
  return with_real(settings.stored.grid.precision,
                   [&]<class Real>(Real) -> std::unique_ptr<Equation> {
                     return std::make_unique<Conduction<Real>>(std::move(settings));
                   });
}

}  // namespace spillway::conduction
