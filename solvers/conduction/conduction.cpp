#include "solvers/conduction/conduction.hpp"

#include <fmt/format.h>

#include "solvers/conduction/flux_profile.hpp"
#include "solvers/conduction/results.hpp"
#include "solvers/conduction/scheme.hpp"

namespace spillway::conduction {
namespace {

constexpr const char* saved_progress = "iteration";

template <class Real>
class Conduction final : public Equation, public Iteration, FluxProfile::Source {
 public:
  Conduction(Settings settings, EquationInfo info, Workload& workload)
      : settings_(std::move(settings)),
        info_(std::move(info)),
        scheme_(settings_, workload),
        profile_(settings_, workload, *this) {
    for (const int along : settings_.axes) {
      progress_.axes[along] =
          Convergence::starting(info_.grid.shape[along], scheme_.open_eigenvalue(along));
      workload.longest_pass =
          std::max(workload.longest_pass.value_or(0), progress_.axes[along].interval);
    }
  }

  const EquationInfo& info() const override { return info_; }
  Iteration* iteration() override { return this; }

  void load_constants(Engine& engine) override {
    settings_.image.labels.template load<Label>(engine, scheme_.labels(), info_.layout);
    sample_ = Sample(settings_, engine, scheme_.labels());
  }

  void load_initial_state(Engine& engine) override { scheme_.start(engine, sample_, axis()); }

  std::vector<SavedArray> state(Index step) const override {
    return {saved_field<Real>("potential", scheme_.level(step), info_.layout),
            saved_field<Real>("previous_potential", scheme_.level(step + 1), info_.layout)};
  }

  std::unique_ptr<Program> program(const Course& course) override {
    return program_of(
        [this, begin = course.steps.begin](Index number, Range planes, KernelQueue& queue) {
          const Index step = begin + number - 1;
          scheme_.relax(axis(), step, present().acceleration(step - progress_.first_step), planes,
                        queue);
        });
  }

  ArrayId field_array(Index step, Index /*stops*/) const override { return scheme_.level(step); }

  std::vector<DerivedField> derived_fields() const override {
    std::vector<DerivedField> fields;
    for (int component = 0; component < 3 && settings_.flux; ++component) {
      if (info_.grid.spans(component)) {
        fields.push_back({fmt::format("flux_{}", axis_names[component]),
                          std::bind_front(&Conduction::compute_flux, this, component)});
      }
    }
    return fields;
  }

  std::vector<CellWeight> weights_along(int along, double position) const override {
    return cell_weights(info_.grid, settings_.periodic, along, position);
  }

  void tally(ArrayId array, Range planes, Totals* totals, KernelQueue& queue) const override {
    scheme_.tally(axis(), array, planes, totals, queue);
  }

  void judge(Index step, const Totals& totals) override {
    // A resumed run records its first step again, even if that ended the axis before.
    const int along = step == progress_.first_step ? last_judged_axis() : axis();
    Convergence& convergence = progress_.axes[along];
    if (const Index done = step - progress_.first_step; done > convergence.scheduled.iteration) {
      const double conductivity = scheme_.effective_conductivity(along, totals.sums[0]);
      const double spread =
          std::max(profile_.most(), conductivity) - std::min(profile_.least(), conductivity);
      convergence.observe({.iteration = done,
                           .conductivity = conductivity,
                           .imbalance = spread / conductivity,
                           .residual = std::sqrt(totals.sums[1])});
    } else {
      convergence.latest = convergence.scheduled;
    }
  }

  std::vector<double> history_row(const Totals& /*totals*/) const override {
    const Check& check = progress_.axes[last_judged_axis()].latest;
    return {static_cast<double>(last_judged_axis()), check.conductivity, check.imbalance,
            check.change};
  }

  bool checks(Index step) const override {
    const Index done = step - progress_.first_step;
    return done == 0 ? step > 0 : present().on_schedule(done) || step == info_.clock.steps;
  }

  Index next_check(Index step) const override {
    return progress_.first_step + present().next_check(step - progress_.first_step);
  }

  Recorder& monitor() override { return profile_; }

  void review(Index step, Ranks& ranks) override {
    progress_ = ranks.from_lead(std::vector{progress_}).front();
    end_clock(step);
  }

  std::optional<std::string> shortfall() const override {
    if (answered()) {
      return std::nullopt;
    }
    const Check& check = present().latest;
    return fmt::format(
        "not converged along {} after {} iterations: the effective conductivity is about {:.6g}, "
        "with the flux balanced to {:.2g} and a last change of {:.2g}, against a tolerance of {}; "
        "{}{}raise conduction.max_iterations or conduction.tolerance",
        axis_names[axis()], check.iteration, check.conductivity, check.imbalance, check.change,
        settings_.tolerance, has_next_part() ? "later axes were not tried; " : "",
        std::is_same_v<Real, float> ? R"(set grid.precision = "float64", or )" : "");
  }

  Index likely_steps() const override {
    constexpr Index per_cell_of_length = 20;
    Index steps = 0;
    for (const int along : settings_.axes) {
      steps += std::min(per_cell_of_length * info_.grid.shape[along], settings_.max_iterations);
    }
    return steps;
  }

  int parts() const override { return static_cast<int>(settings_.axes.size()); }
  int present_part() const override { return static_cast<int>(progress_.part); }

  void begin_next_part(Index step, Engine& engine) override {
    ++progress_.part;
    progress_.first_step = step;
    load_initial_state(engine);
    end_clock(step);
  }

  std::string final_name(int part) const override {
    return settings_.all_axes ? output_names::final_along(settings_.axes[part])
                              : output_names::final_field;
  }

  std::string standing() const override {
    const Check& check = present().latest;
    return check.iteration == 0
               ? ""
               : fmt::format("along {}: {:.6g}, balanced to {:.1e}", axis_names[axis()],
                             check.conductivity, check.imbalance);
  }

  std::vector<std::string> report() const override {
    return result_lines(settings_, sample_, progress_);
  }
  std::string result() const override { return result_json(settings_, sample_, progress_); }

  void save(checkpoint::Writer& file) const override {
    file.add_text(saved_progress, progress_.text());
  }

  void restore(const checkpoint::Reader& file) override {
    progress_ = Progress::from_text(file.text(saved_progress));
    end_clock(file.step());
  }

  int parts_before(const checkpoint::Reader& file) const override {
    return static_cast<int>(Progress::from_text(file.text(saved_progress)).part);
  }

 private:
  int axis() const override { return settings_.axes[progress_.part]; }
  const Convergence& present() const { return progress_.axes[axis()]; }
  bool percolates() const { return sample_.percolates(axis()); }
  bool answered() const { return !percolates() || present().meets(settings_.tolerance); }

  int last_judged_axis() const {
    return *std::find_if(settings_.axes.rbegin(), settings_.axes.rend(),
                         [&](int along) { return progress_.axes[along].latest.iteration > 0; });
  }

  void sum_flux(ArrayId field, Range planes, double* sums, KernelQueue& queue) const override {
    scheme_.sum_flux(axis(), field, planes, sums, queue);
  }

  ArrayId compute_flux(int component, Engine& engine, Index step) const {
    engine.run_aside(*program_of([&](Index number, Range planes, KernelQueue& queue) {
      if (number == 1) {
        scheme_.write_flux(axis(), component, step, planes, queue);
      }
    }));
    return scheme_.level(step + 1);
  }

  void end_clock(Index step) {
    const Index cap = progress_.first_step + settings_.max_iterations;
    info_.clock = Clock::counting(answered() ? step : std::max(step, cap));
  }

  Settings settings_;
  EquationInfo info_;
  Scheme<Real> scheme_;
  FluxProfile profile_;
  Sample sample_;
  Progress progress_;
};

}  // namespace

std::unique_ptr<Equation> read_equation(const DeckValue& deck, Workload& workload, Ranks& /*ranks*/,
                                        const EarlyCheck& check_early) {
  Settings settings = read_settings(deck, check_early);
  EquationInfo info{
      .field = "potential",
      .grid = settings.grid,
      .layout = layout_of(settings.grid.shape),
      .clock = Clock::counting(settings.max_iterations * std::ssize(settings.axes)),
      .history_columns = {"axis", "effective_conductivity", "flux_imbalance", "change"},
      .adjustable_keys = {"conduction.max_iterations"},
      .overview = {.fields = {{"conductivity", "", std::ranges::min(settings.conductivities),
                               std::ranges::max(settings.conductivities)}},
                   .materials = settings.image.materials,
                   .errors = {{"iteration", settings.tolerance, "of the conductivity, at most"}}}};
  if (!settings.all_axes) {  // Finished axes could not be taken further.
    info.adjustable_keys.insert(info.adjustable_keys.end(),
                                {"conduction.tolerance", "conduction.flux"});
  }
  return with_real(info.grid.precision, [&]<class Real>(Real) -> std::unique_ptr<Equation> {
    return std::make_unique<Conduction<Real>>(std::move(settings), info, workload);
  });
}

}  // namespace spillway::conduction
