#include "solvers/flow/flow.hpp"

#include <numbers>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "solvers/cells.hpp"
#include "solvers/flow/settings.hpp"
#include "solvers/flow/stages.hpp"
#include "solvers/flow/walls.hpp"
#include "solvers/scan/pore_surface.hpp"
#include "solvers/scan/scan_equation.hpp"

namespace spillway::flow {

// These names, and those below, are part of the checkpoint's format.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PoreScales, friction, permeability)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tuning, pores, before, changed_at)

namespace {

constexpr const char* saved_tuning = "tuning";
constexpr const char* saved_throats = "at_walls";

/// Errors cross about a voxel in each iteration.
Index check_interval(const Grid& grid) {
  return round_up(std::clamp<Index>(std::ranges::max(grid.shape) / 4, 1, 256), 32);
}

/// Its error is about three times the square of the imbalance, but the other entries of a tensor
/// are out by as much as the imbalance itself. The answer may still have ten checks' change to go,
/// and more in a run that has been slow.
scan::Property permeability_of(const scan::Settings& settings) {
  const double tolerance = settings.tolerance;
  return {.key = "permeability",
          .words = "permeability",
          .name = "permeability",
          .unit = " m^2",
          .path = "open path",
          .most_imbalance =
              std::min((settings.has_tensor() ? 1 : 10) * tolerance, std::sqrt(tolerance) / 3),
          .most_change = tolerance / 10,
          .slow_beyond = 20 * check_interval(settings.grid)};
}

template <class Real>
class Flow final : public scan::ScanEquation {
 public:
  Flow(const scan::Settings& settings, const multigrid::Kinds& kinds)
      : ScanEquation(StoredGrid::staggered(settings.grid, settings.periodic), settings,
                     permeability_of(settings), kinds, check_interval(settings.grid)) {
    lead_bytes += multigrid::Aggregates::likely_bytes(likely_aggregates(), kinds_);
    add_fields();
    for (const int axis : settings_.axes) {
      add_solve(axis);
    }
  }

  void conclude(FieldStore& /*store*/) override {
    double most = 0;
    for (const int axis : settings_.axes) {
      most = std::max(most, answered(axis) ? in_throats_[axis] : 0);
    }
    // A slit of five cells has 9% there, and one of six 5%.
    if (most > 0.07) {
      settings_.section.warn(fmt::format(
          "the throats are only a few cells wide, with {} of the friction in gaps of a cell or "
          "two, so the permeability may be wrong by tens of percent; raise flow.refine until it "
          "settles, or use a finer scan",
          format_percent(most)));
    }
  }

 private:
  CheckSchedule schedule() const override { return {check_interval(grid())}; }

  void save_method(nlohmann::json& json) const override {
    json[saved_tuning] = tuning_;
    json[saved_throats] = in_throats_;
  }

  void restore_method(const nlohmann::json& json) override {
    json.at(saved_tuning).get_to(tuning_);
    json.at(saved_throats).get_to(in_throats_);
  }

  void add_fields() {
    const Layout& layout = stored.layout;
    for (int axis = 0; axis < 3; ++axis) {
      const int along = layout.storage_axis(axis);
      FieldSpec velocity{.name = fmt::format("velocity_{}", axis_names[axis]),
                         .unit = "m/s",
                         .shown = grid().spans(axis) ? Shown::by_default : Shown::never};
      velocity.staggered[along] = true;
      velocity.about_zero = true;
      fields_.velocity[along] = add_field(velocity);
      fields_.previous[along] = add_field({.name = "previous_" + velocity.name,
                                           .shown = Shown::never,
                                           .staggered = velocity.staggered});
    }
    // Only the driven faces have any use for its mirror image, and it is 0 on those.
    fields_.pressure = add_field(
        {.name = "pressure", .unit = "Pa", .shown = Shown::on_request, .odd_faces = 0x3F});
    for (FieldId& byte : fields_.walls) {
      byte = add_field({.name = "walls",
                        .lifetime = Lifetime::carried,
                        .element = Element::label,
                        .staggered = {true, true, true}});
    }
    fields_.survey =
        add_field({.name = "survey",
                   .lifetime = Lifetime::temporary,
                   .element = Element::float64,
                   .window = Window{Range{0, survey_columns}, {0, layout.ny}, layout.planes()}});
  }

  void add_solve(int axis) {
    constexpr Index per_cell_of_length = 12;
    const int along = stored.layout.storage_axis(axis);
    const Stages<Real> stages{*this, fields_, along,
                              settings_.periodic_drive ? 0 : 3U << (2 * along)};
    Phase& phase = add_phase(axis, per_cell_of_length * std::ranges::max(grid().shape),
                             [this, axis](const Readings& found) { return read(axis, found); });
    phase.prepare = [this, axis, faces = stages.driven_faces](FieldStore& store, Index /*done*/) {
      find_walls(store, axis, faces);
      set_pace(axis);
    };
    phase.start = [this, axis](FieldStore& store) { start(store, axis); };
    phase.cycle.before = [this, axis](FieldStore&) { set_pace(axis); };
    phase.step = stages.step(paces_);
    for (int component = 0; component < 3; ++component) {
      phase.swaps.push_back({fields_.velocity[component], fields_.previous[component]});
    }
    phase.measurements = stages.measurements();
  }

  /// Pores that do not lead right through count as solid, since nothing flows in them.
  std::function<bool(Index)> flows_along(int axis) const {
    return [clusters = clusters_along(axis), along = stored.layout.storage_axis(axis)](
               Index number) { return clusters.reaches(number).crosses(along); };
  }

  void find_walls(FieldStore& store, int axis, unsigned driven_faces) const {
    const Layout& layout = stored.layout;
    unsigned holding = driven_faces;
    for (int face = 0; face < face_count; ++face) {
      holding |= is_wall(settings_, layout.user_face(face)) ? 1U << face : 0;
    }
    paint_walls(store, fields_.walls, layout,
                {aggregates_, flows_along(axis), driven_faces, holding});
  }

  void start(FieldStore& store, int axis) {
    for (int component = 0; component < 3; ++component) {
      store.clear(fields_.velocity[component]);
      store.clear(fields_.previous[component]);
    }
    store.clear(fields_.pressure);
    const double steps =
        store.ranks().leads()
            ? scan::stepped_surface(aggregates_, stored.layout.from_user(grid().spacing),
                                    flows_along(axis))
            : 0;
    // Voxels make 1.5 times a rough surface's area. The grid's faces may be all the walls.
    const double surface = std::max(store.ranks().values(steps).front() / 1.5 /
                                        static_cast<double>(sample_.along[axis].connected + 1),
                                    2 / grid().longest_side());
    tuning_ = {PoreScales::from_surface(surface * grid().finest_spacing())};
    set_pace(axis);
  }

  void set_pace(int axis) {
    const double finest = grid().finest_spacing();
    double wavelength = 0;
    for (int other = 0; other < 3; ++other) {
      const double times = settings_.periodic_along(axis)[other] ? 1 : 2;
      wavelength = std::max(wavelength, grid().spans(other) ? times * grid().length(other) : 0);
    }
    const Triple<double> weights = scaled<double>(inverse_squares(grid()), finest * finest);
    const auto pace_for = [&](const PoreScales& pores) {
      return Pace(pores, 2 * std::numbers::pi * finest / wavelength,
                  weights[0] + weights[1] + weights[2]);
    };
    paces_ = {pace_for(tuning_.pores), pace_for(tuning_.before), tuning_.changed_at};
  }

  Found read(int axis, const Readings& readings) {
    std::array<double, survey_columns> sums{};
    const std::span planes = span_of<double>(readings.records[0]);
    for (std::size_t i = 0; i < planes.size(); ++i) {
      sums[i % survey_columns] += planes[i];
    }
    const Layout& layout = stored.layout;
    const int along = layout.storage_axis(axis);
    const double drive = grid().finest_spacing() * grid().finest_spacing();
    const double dissipation = sums[dissipation_column];
    const double flow = sums[velocity_column + along];
    // A fluid that is far from balance is still ringing, and shows nothing of the pores.
    if (std::abs(sums[work_column] - dissipation) < dissipation / 2) {
      tuning_.follow(
          {dissipation / sums[squares_column],
           flow * flow / dissipation / static_cast<double>(sample_.along[axis].connected)},
          readings.steps_done);
    }
    in_throats_[axis] = sums[throats_column] / dissipation;

    const auto cells = static_cast<double>(grid().cells());
    Found found{(2 * sums[work_column] - dissipation) / (drive * cells),
                scan::sections_of(readings.records[1], layout, along,
                                  static_cast<double>(grid().shape[axis]) / cells)};
    for (int component = 0; component < 3; ++component) {
      found.column[layout.user_axis[component]] = sums[velocity_column + component] / cells;
    }
    return found;
  }

  Fields fields_{};
  Tuning tuning_{};
  Paces paces_{};
  Triple<double> in_throats_{};  ///< By the user's axis: their part of the dissipation.
};

}  // namespace

std::unique_ptr<Equation> read_equation(const EquationInput& input) {
  const scan::Settings settings = scan::read_settings(input, deck_form());
  const multigrid::Kinds kinds = read_kinds(settings);
  return with_real(settings.grid.precision, [&]<class Real>(Real) -> std::unique_ptr<Equation> {
    return std::make_unique<Flow<Real>>(settings, kinds);
  });
}

}  // namespace spillway::flow
