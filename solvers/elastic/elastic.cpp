#include "solvers/elastic/elastic.hpp"

#include "solvers/elastic/accuracy.hpp"
#include "solvers/elastic/drives.hpp"
#include "solvers/elastic/loss.hpp"
#include "solvers/elastic/marks.hpp"
#include "solvers/elastic/point.hpp"
#include "solvers/elastic/update.hpp"
#include "solvers/propagation/medium_field.hpp"
#include "solvers/propagation/shots.hpp"
#include "solvers/propagation/staggered_stage.hpp"
#include "solvers/propagation/trace_errors.hpp"
#include "solvers/propagation/velocity.hpp"

namespace spillway::elastic {
namespace {

class Elastic final : public Equation {
 public:
  Elastic(Settings settings, Timing timing, bool several_ranks)
      : Equation(settings.domain.stored(), timing.clock), settings_(std::move(settings)) {
    add_state();
    add_medium();
    with_real(grid().precision, [&]<class Real>(Real) {
      settings_.radius == 2 ? add_step<Real, 2>(several_ranks) : add_step<Real, 4>(several_ranks);
    });
    vectors = {{"velocity", {0, 1, 2}}, {"horizontal_velocity", {0, 1}}};
    receivers = std::move(timing.receivers);
    adjustable_keys = {"receivers.remove_dispersion"};
    show_model();
  }

  PointWeights weights_at(FieldId field, const Triple<double>& position) const override {
    return Point(settings_, position, field < 3).weights({field == 0, field == 1, field == 2});
  }

 private:
  unsigned stored_faces(Face::Kind kind) const {
    unsigned faces = 0;
    for (int stored_face = 0; stored_face < face_count; ++stored_face) {
      const int face = stored.layout.user_face(stored_face);
      faces |= settings_.domain.reflects(face) && settings_.domain.faces[face].kind == kind
                   ? 1U << stored_face
                   : 0;
    }
    return faces;
  }

  void add_state() {
    const Layout& layout = stored.layout;
    for (int axis = 0; axis < 3; ++axis) {
      add_field({.name = {'v', axis_names[axis]},
                 .unit = "m/s",
                 .about_zero = true,
                 .staggered = layout.from_user(Triple<bool>{axis == 0, axis == 1, axis == 2}),
                 .is_cubic = true,
                 .odd_faces = stored_faces(Face::rigid)});
    }
    stresses_ = {add_field({.name = "pressure", .unit = "Pa", .about_zero = true, .ahead = 0.5})};
    for (const auto& [a, b] : {std::pair(1, 1), {2, 2}, {1, 2}, {0, 2}, {0, 1}}) {
      FieldSpec stress{.name = std::string("stress_") + axis_names[layout.user_axis[a]] +
                               axis_names[layout.user_axis[b]],
                       .shown = Shown::never};
      stress.staggered[a] = stress.staggered[b] = a != b;
      stresses_.push_back(add_field(stress));
    }
  }

  void add_medium() {
    const Medium& medium = settings_.medium;
    const auto constant = [&](const char* name, const char* unit, auto value) {
      return add_field(
          propagation::medium_field(name, medium.key, medium.rocks.volume_of(value), stored, unit));
    };
    const double scale = clock.dt / settings_.domain.unit_length();
    // Pictures name the medium after the first of its fields.
    bulk_modulus_ = constant("vp", "m/s", [this, scale](const Rock& rock) {
      return moduli_of(rock, settings_, clock.dt).bulk * scale;
    });
    compliance_ = constant("compliance", "", [this, scale](const Rock& rock) {
      return std::min(1 / (4 * moduli_of(rock, settings_, clock.dt).shear * scale), no_rigidity);
    });
    mass_ = constant("mass", "", [scale](const Rock& rock) {
      return std::max(rock.mass() / (2 * scale), no_mass);
    });
    if (!medium.inventory.has_only(Matter::solid)) {
      marks_ = add_field({.name = "marks",
                          .lifetime = Lifetime::constant,
                          .element = Element::label,
                          .values = FieldValues{medium.key, marks_of(settings_, stored)}});
    }
  }

  template <class Real, int Radius>
  void add_step(bool several_ranks) {
    const StaggeredStages<Real, Radius> sweeps(*this, settings_, marks_, several_ranks);
    const FieldIds velocities(stored.layout.user_axis.begin(), stored.layout.user_axis.end());
    add_forces(*this, settings_);
    add_stage(sweeps.stage("velocity", concatenated({velocities, stresses_, {mass_}}), 1,
                           VelocityUpdate<Real>{stored_faces(Face::rigid)}));
    add_moments(*this, settings_, concatenated({stresses_, add_loss(*this, settings_, stresses_)}));
    add_stage(sweeps.stage("stress",
                           concatenated({stresses_, velocities, {bulk_modulus_, compliance_}}), 2,
                           StressUpdate<Real>{stored_faces(Face::free)}));
  }

  void show_model() {
    const Medium& medium = settings_.medium;
    model = {.is_void = medium.is_void,
             .medium = {bulk_modulus_, compliance_, mass_},
             .sources = settings_.sources.live_positions(),
             .z_downwards = true,
             .scan = medium.scan};
    model.medium_value = [scale = clock.dt / settings_.domain.unit_length()](auto held) {
      const double stiffness = held[0] + (held[1] < no_rigidity / 2 ? 1 / (3 * held[1]) : 0);
      return to_four_digits(std::sqrt(stiffness / (2 * held[2])) / scale);
    };
    if (medium.image) {
      add_materials(*this, *medium.image);
    }
  }

  Settings settings_;
  FieldIds stresses_;
  FieldId bulk_modulus_ = 0;
  FieldId compliance_ = 0;
  FieldId mass_ = 0;
  std::optional<FieldId> marks_;
};

std::unique_ptr<Equation> shot_of(const DeckValue& deck, bool several_ranks, Settings settings,
                                  const ShotEdits& edits) {
  if (edits.place) {
    edits.place(settings);
  }
  settings.returned = fit_layers_to_fastest(deck, settings);
  Timing timing = read_timing(deck, settings, settings.stable_step(), Corrected::always);
  timing.receivers.precision = settings.domain.grid.precision =
      staggered_precision(deck["grid"]["precision"], settings, timing.clock.dt);
  filter_wavelets(deck["source"], settings.sources, timing.clock.dt);
  Overview overview = assess_accuracy(deck, settings, timing);
  edits.amend(settings, timing.receivers);
  return described(std::make_unique<Elastic>(std::move(settings), std::move(timing), several_ranks),
                   std::move(overview));
}

}  // namespace

std::unique_ptr<Equation> read_equation(const EquationInput& input) {
  const Settings settings = read_settings(input);
  const bool splits_grid = input.ranks.size() > 1 && !settings.geometry->is_survey();
  return read_shots(input.deck, settings.geometry,
                    std::bind_front(shot_of, input.deck, splits_grid, settings));
}

}  // namespace spillway::elastic
