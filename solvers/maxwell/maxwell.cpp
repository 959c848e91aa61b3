#include "solvers/maxwell/maxwell.hpp"

#include <fmt/format.h>

#include "io/field/mapped_volume.hpp"
#include "io/formula/expression_volume.hpp"
#include "solvers/maxwell/accuracy.hpp"
#include "solvers/maxwell/backward_waves.hpp"
#include "solvers/maxwell/components.hpp"
#include "solvers/maxwell/dipoles.hpp"
#include "solvers/maxwell/pole_sets.hpp"
#include "solvers/maxwell/speeds.hpp"
#include "solvers/propagation/layer_choice.hpp"
#include "solvers/propagation/recording.hpp"
#include "solvers/propagation/shots.hpp"
#include "solvers/propagation/stage_layers.hpp"
#include "solvers/propagation/trace_errors.hpp"

namespace spillway::maxwell {
namespace {

template <class Real>
class Maxwell final : public Equation {
 public:
  Maxwell(Settings settings, const Clock& run_clock, const FaceFlags& damped_faces)
      : Equation(settings.domain.stored(), run_clock),
        settings_(std::move(settings)),
        damped_faces_(damped_faces),
        poles_(pole_sets(medium().materials(), clock.dt)) {
    for (FieldId field = 0; field < Component::count; ++field) {
      add_field(Component::of(field).spec(settings_.domain, stored.layout));
    }
    if (medium().image()) {
      add_materials(*this, *medium().image());
    }
    labels_ = model.labels;
    const DielectricOf dielectric = [this](const Matter& matter) {
      return dielectric_of(matter.permittivity, drag_of(matter));
    };
    add_electric_stages();
    add_dipoles(*this, settings_, false, dielectric);
    add_magnetic_stage();
    add_dipoles(*this, settings_, true, dielectric);
    model.sources = settings_.sources.live_positions();
  }

  PointWeights weights_at(FieldId field, const Triple<double>& position) const override {
    return Component::of(field).weights(*this, Surroundings(settings_, position),
                                        Transducer::receiver);
  }

 private:
  const Medium& medium() const { return settings_.medium; }

  double drag_of(const Matter& matter) const {
    double drag = matter.conductivity * clock.dt / vacuum_permittivity;
    for (const PoleSet& set : poles_) {
      drag += 2 * set.by_label[matter.label].half_drag;
    }
    return drag;
  }

  /// With one material, they are all 0.
  FieldId labels() {
    if (!labels_) {
      labels_ = add_field(
          {.name = "material", .lifetime = Lifetime::constant, .element = Element::label});
    }
    return *labels_;
  }

  /// A constant that holds what `convert` makes of one of the `properties`.
  template <class Convert>
  FieldId add_property(std::size_t number, const Convert& convert) {
    const Property& property = properties[number];
    const Material& first = medium().materials().front();
    const Expression uniform(
        medium().field(number) ? "0" : fmt::format("{}", medium().least().*property.member));
    const FieldValues values = medium().field(number).value_or(FieldValues{
        first.table, std::make_shared<ExpressionVolume>(formula::GridFormula(uniform, grid()))});
    return add_field({.name = property.key,
                      .lifetime = Lifetime::constant,
                      .shown = Shown::never,
                      .values = FieldValues{
                          values.key, mapped(into_layers(values.volume, stored), convert, {})}});
  }

  template <class T, class ValueOf>
  Table<T> table_by_label(const ValueOf& value_of) {
    std::vector<T> values;
    for (const Material& material : medium().materials()) {
      values.push_back(value_of(material.matter));
    }
    return tables.add(values);
  }

  /// The weights of a curl, for vacuum's permittivity or permeability.
  Array<Real, 3> curl_weights(double vacuum) const {
    const Triple<int>& axes = stored.layout.user_axis;
    const double handedness = (axes[0] + 1) % 3 == axes[1] ? 1 : -1;
    // Rounding must not take a step that is at the limit of stability beyond it.
    const double dt = std::min(
        clock.dt, settings_.stable_step() * (1 - 4.0 * std::numeric_limits<Real>::epsilon()));
    const auto weight = [&](int axis) {
      return static_cast<Real>(
          grid().spans(axis) ? -handedness * dt / (vacuum * grid().spacing[axis]) : 0);
    };
    return {weight(axes[0]), weight(axes[1]), weight(axes[2])};
  }

  void add_electric_stages() {
    if (!medium().field(Property::permittivity) && !medium().field(Property::conductivity)) {
      const auto table = table_by_label<Dielectric<Real>>([this](const Matter& matter) {
        return dielectric_of(static_cast<Real>(matter.permittivity),
                             static_cast<Real>(drag_of(matter)));
      });
      return add_electric_stages({labels()}, [table](StageCall& call) {
        return Labelled<Real>{.dielectrics = call.table(table)};
      });
    }
    const FieldId permittivity =
        add_property(Property::permittivity, [](double value) { return value; });
    model.medium = {permittivity};
    const FieldId drag = add_property(
        Property::conductivity,
        [scale = clock.dt / vacuum_permittivity](double value) { return value * scale; });
    add_electric_stages({permittivity, drag}, [poles = static_cast<Real>(drag_of({}))](StageCall&) {
      return Graded<Real>{poles};
    });
  }

  template <class MakeMedia>
  void add_electric_stages(const FieldIds& media, const MakeMedia& make_media) {
    const FieldIds e = stored_components(stored.layout, false);
    const FieldIds sums = poles_.size() > 1 ? add_like_e("sum_", Lifetime::temporary) : e;
    for (std::size_t set = 0; set < poles_.size(); ++set) {
      const FieldIds inputs = concatenated({e, set == 0 ? e : sums});
      const FieldIds& outputs = set + 1 == poles_.size() ? e : sums;
      poles_[set].kind == Pole::lorentz ? add_poles<2>(set, inputs, outputs, media, make_media)
                                        : add_poles<1>(set, inputs, outputs, media, make_media);
    }
    using Update = ElectricUpdate<MadeBy<MakeMedia>>;
    const auto make = [make_media, weights = curl_weights(vacuum_permittivity),
                       drags = poles_.empty()](StageCall& call) {
      return Update{{weights}, make_media(call), drags ? Real{1} : Real{0}};
    };
    add_stage(general_stage(
        *this, concatenated({e, stored_components(stored.layout, true), media}), e, make, 0,
        add_layers<Real>(*this, settings_, "e", Update::filters, filter_columns(true))));
  }

  FieldIds add_like_e(const std::string& prefix, Lifetime lifetime) {
    FieldIds added;
    for (const FieldId field : stored_components(stored.layout, false)) {
      FieldSpec spec = fields()[field];
      added.push_back(add_field({.name = prefix + spec.name,
                                 .lifetime = lifetime,
                                 .shown = Shown::never,
                                 .staggered = spec.staggered}));
    }
    return added;
  }

  template <int States, class MakeMedia>
  void add_poles(std::size_t set, const FieldIds& inputs, const FieldIds& outputs,
                 const FieldIds& media, const MakeMedia& make_media) {
    FieldIds state;
    for (int i = 0; i < States; ++i) {
      state =
          concatenated({state, add_like_e(fmt::format("pole_{}_{}_", set, i), Lifetime::state)});
    }
    const auto table = table_by_label<SteppedPole<Real>>([&](const Matter& matter) {
      const SteppedPole<double>& pole = poles_[set].by_label[matter.label];
      return SteppedPole<Real>{static_cast<Real>(pole.half_drag), static_cast<Real>(pole.fading),
                               static_cast<Real>(pole.coupling)};
    });
    const Layout& layout = stored.layout;
    Triple<Table<Real>> retention;
    for (int axis = 0; axis < 3; ++axis) {
      const std::vector<double> values = retention_along(
          layout.user_axis[axis], axis == 0 ? layout.pitch : stored.edges().extent(axis),
          poles_[set].kind == Pole::debye ? FaceFlags{} : damped_faces_, settings_, clock.dt);
      retention[axis] = tables.add(std::vector<Real>(values.begin(), values.end()));
    }
    const auto make = [=, last_plane = layout.nz - 1](StageCall& call) {
      return PoleUpdate<MadeBy<MakeMedia>, States>{
          make_media(call),
          call.table(table),
          set == 0 ? Real{1} : Real{0},
          {call.table(retention[0]), call.table(retention[1]), call.table(retention[2])},
          last_plane};
    };
    add_stage(general_stage(*this, concatenated({inputs, state, media}),
                            concatenated({outputs, state}), make));
  }

  void add_magnetic_stage() {
    if (medium().field(Property::permeability)) {
      return add_magnetic_stage(
          add_property(Property::permeability, [](double value) { return 1 / value; }),
          [](StageCall&) { return Graded<Real>{}; });
    }
    const auto table = table_by_label<Real>(
        [](const Matter& matter) { return static_cast<Real>(1 / matter.permeability); });
    add_magnetic_stage(labels(), [table](StageCall& call) {
      return Labelled<Real>{.reluctivities = call.table(table)};
    });
  }

  template <class MakeMedia>
  void add_magnetic_stage(FieldId media, const MakeMedia& make_media) {
    using Update = MagneticUpdate<MadeBy<MakeMedia>>;
    const FieldIds h = stored_components(stored.layout, true);
    const auto make = [make_media, weights = curl_weights(vacuum_permeability)](StageCall& call) {
      return Update{{weights}, make_media(call)};
    };
    add_stage(general_stage(
        *this, concatenated({h, stored_components(stored.layout, false), {media}}), h, make, 0,
        add_layers<Real>(*this, settings_, "h", Update::filters, filter_columns(false))));
  }

  Settings settings_;
  FaceFlags damped_faces_;
  std::vector<PoleSet> poles_;
  std::optional<FieldId> labels_;
};

std::unique_ptr<Equation> shot_of(const DeckValue& deck, const FaceFlags& damped_faces,
                                  Settings settings, const ShotEdits& edits) {
  // The nearer a step is to the limit, the more of the grid's dispersion it cancels.
  constexpr double safety = 0.9999;
  if (edits.place) {
    edits.place(settings);
    find_speeds(settings);
  }
  const double returned = fit_layers(deck, settings);

  Receivers receivers{
      .positions = settings.receivers, .names = settings.receiver_names, .picture = true};
  const double stable = settings.stable_step();
  const Clock clock = read_recording_clock(deck, settings.sources,
                                           continued({safety * stable, stable}, deck["time"]),
                                           read_sample_interval(deck["receivers"]), receivers);
  receivers.precision = settings.domain.grid.precision =
      staggered_precision(deck["grid"]["precision"], settings, clock.dt);
  filter_wavelets(deck["source"], settings.sources, clock.dt);
  Overview overview = assess_accuracy(deck, settings, clock, returned);
  edits.amend(settings, receivers);

  auto maxwell = with_real(receivers.precision, [&]<class Real>(Real) -> std::unique_ptr<Equation> {
    return std::make_unique<Maxwell<Real>>(std::move(settings), clock, damped_faces);
  });
  maxwell->receivers = std::move(receivers);
  return described(std::move(maxwell), std::move(overview));
}

}  // namespace

std::unique_ptr<Equation> read_equation(const EquationInput& input) {
  Settings settings = read_settings(input);
  const FaceFlags damped_faces = fit_layers_to_backward_waves(input.deck["boundary"], settings);
  return read_shots(input.deck, settings.geometry,
                    std::bind_front(shot_of, input.deck, damped_faces, settings));
}

}  // namespace spillway::maxwell
