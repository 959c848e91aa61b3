#include "solvers/conduction/conduction.hpp"

#include <fmt/format.h>

#include "solvers/conduction/coarse.hpp"
#include "solvers/conduction/stages.hpp"
#include "solvers/multigrid/branches.hpp"
#include "solvers/scan/scan_equation.hpp"

namespace spillway::conduction {
namespace {

/// In a long sample of high contrast, the fall from one conducting voxel to the next has few
/// digits. The answer keeps its own, since its error is about the square of the imbalance.
scan::Property conductivity_of(const scan::Settings& scan, const Settings& own) {
  const bool has_digits = scan.grid.precision == Precision::float64 && scan.tolerance >= 1e-12;
  const auto length = static_cast<double>(std::ranges::max(scan.grid.shape));
  return {.key = "effective_conductivity",
          .words = "effective conductivity",
          .name = "conductivity",
          .path = "conducting path",
          .most_imbalance = scan.tolerance,
          .most_change = scan.tolerance,
          .conductivities = own.conductivities,
          .noise = 1e-15 * length * std::ranges::max(own.conductivities),
          .most_noise = has_digits ? std::sqrt(scan.tolerance) / 3 : 0};
}

template <class Real>
class Conduction final : public scan::ScanEquation {
 public:
  Conduction(const scan::Settings& scan, Settings own, const multigrid::Kinds& kinds)
      : ScanEquation(StoredGrid(scan.grid, scan.periodic), scan, conductivity_of(scan, own), kinds,
                     multigrid::cycle_sweeps),
        own_(std::move(own)),
        kind_count_(multigrid::count_of(kinds)),
        potential_(add_field({.name = "potential", .unit = "1"})),
        cycles_(*this, potential_, kinds) {
    const auto [least, largest] = std::ranges::minmax(own_.conductivities);
    overview.fields = {{"conductivity", "", least, largest}};
    lead_bytes += multigrid::Cycles::likely_host_bytes(likely_aggregates(), kinds_);
    if (settings_.periodic_drive && least == 0) {
      conductors_ = add_field(
          {.name = "conductor", .lifetime = Lifetime::carried, .element = Element::label});
    }
    for (int component = 0; component < 3; ++component) {
      if (own_.flux && grid().spans(component)) {
        fluxes_[component] = add_field({.name = fmt::format("flux_{}", axis_names[component]),
                                        .lifetime = Lifetime::result,
                                        .lies_in = cycles_.move()});
      }
    }
    const FaceTable<Real> faces(own_.conductivities, tables);
    for (const int axis : settings_.axes) {
      add_solve({stored, Drive(stored, settings_, own_, axis), potential_,
                 conductors_.value_or(*model.labels), faces, largest});
    }
    if (!settings_.all_axes) {
      adjustable_keys.emplace_back("conduction.flux");
    }
  }

  std::vector<SavedValues> saved_values() const override { return cycles_.saved_values(); }
  void restore_values(const checkpoint::Reader& file) override { cycles_.restore_values(file); }

 private:
  CheckSchedule schedule() const override { return cycles_.schedule(); }
  void save_method(nlohmann::json& json) const override { cycles_.save(json); }
  void restore_method(const nlohmann::json& json) override { cycles_.restore(json); }

  void add_solve(const Stages<Real>& stages) {
    Phase& phase = add_phase(stages.drive.axis, multigrid::likely_sweeps,
                             [this, stages](const Readings& found) { return read(stages, found); });
    phase.prepare = [this, drive = stages.drive](FieldStore& store, Index steps_done) {
      prepare(store, drive, steps_done);
    };
    phase.start = [this](FieldStore& store) { start(store); };
    phase.step = {own_.conductivities.size() <= 2
                      ? stages.template relax<Materials::two>(cycles_)
                      : stages.template relax<Materials::many>(cycles_)};
    cycles_.add_to(phase, std::bind_front(&Stages<Real>::residual, stages));
    phase.measurements = {stages.sum_power(), stages.sum_flux()};
    if (settings_.has_tensor()) {
      phase.measurements.push_back(stages.sum_cross_flux());
    }
    for (int component = 0; component < 3; ++component) {
      if (fluxes_[component]) {
        phase.results.push_back(stages.write_flux(component, *fluxes_[component]));
      }
    }
  }

  void prepare(FieldStore& store, const Drive& drive, Index steps_done) {
    const CoarseProblem& coarse = coarse_.emplace(drive, aggregates_, clusters_along(drive.axis));
    cycles_.prepare(store, aggregates_, std::bind_front(&CoarseProblem::carries_flux, &coarse),
                    drive.on_centres ? drive.edges.watched_faces : 0, steps_done);
    CoarseProblem::Driven driven = coarse.network(own_.conductivities);
    cycles_.use(std::move(driven.network));
    inflows_ = std::move(driven.inflows);
    if (conductors_) {
      // No constant solves a cluster that a periodic drive passes by, so it is made an insulator.
      const auto insulator = std::ranges::find(own_.conductivities, 0.0);
      store.run({cycles_.patches().mask_labels(
          *model.labels, *conductors_,
          static_cast<Label>(insulator - own_.conductivities.begin()))});
    }
  }

  /// Open space is a better guess than the aggregates' if they are all alike.
  void start(FieldStore& store) {
    const multigrid::Vector inflows = std::exchange(inflows_, {});
    coarse_->template paint<Real>(
        store, potential_, kind_count_ > 1 ? cycles_.solve_network(inflows) : multigrid::Vector{});
  }

  Found read(const Stages<Real>& stages, const Readings& readings) const {
    const Drive& drive = stages.drive;
    const auto cells = static_cast<double>(grid().cells());
    const double section = cells / static_cast<double>(grid().shape[drive.axis]);
    const double length = drive.span * grid().spacing[drive.axis];
    Found found{
        stages.largest * readings.totals().sums[0] * drive.span /
            (section * drive.weights[drive.along]),
        scan::sections_of(readings.records[1], stored.layout, drive.along, length / section)};
    for (int i = 0; i < 2 && settings_.has_tensor(); ++i) {
      found.column[(drive.axis + 1 + i) % 3] = readings.totals(2).sums[i] * length / cells;
    }
    return found;
  }

  Settings own_;
  int kind_count_;
  FieldId potential_;
  multigrid::Cycles cycles_;
  std::optional<FieldId> conductors_;
  Triple<std::optional<FieldId>> fluxes_;
  std::optional<CoarseProblem> coarse_;
  multigrid::Vector inflows_;
};

}  // namespace

std::unique_ptr<Equation> read_equation(const EquationInput& input) {
  const scan::Settings scan = scan::read_settings(input, deck_form());
  const Settings own = read_settings(scan);
  return with_real(scan.grid.precision, [&]<class Real>(Real) -> std::unique_ptr<Equation> {
    return std::make_unique<Conduction<Real>>(scan, own,
                                              multigrid::kinds_by_conductivity(own.conductivities));
  });
}

}  // namespace spillway::conduction
