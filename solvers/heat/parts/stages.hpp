#pragma once

#include "solvers/heat/parts/balances.hpp"
#include "solvers/heat/parts/pattern_fields.hpp"
#include "solvers/scheme/stages.hpp"

namespace spillway::heat {

/// Makes the stages of Parts. They share it.
template <class Real>
class PartsStages : public std::enable_shared_from_this<PartsStages<Real>> {
 public:
  /// Adds the turn's stages, and the survey as the first measurement.
  static void add_to(Parts& parts) {
    const auto stages = std::make_shared<PartsStages>(parts);
    if (parts.start_) {
      parts.add_stage(stages->keep_start());
    }
    parts.add_stage(parts.velocity_ ? stages->template move<true>()
                                    : stages->template move<false>());
    if (parts.start_) {
      parts.add_stage(stages->blend());
    }
    parts.phases[0].measurements = {stages->survey()};
    parts.write_gains_ = std::bind_front(&PartsStages::balances, stages, false);
    parts.write_sinks_ = std::bind_front(&PartsStages::balances, stages, true, parts.temperature_);
  }

  explicit PartsStages(Parts& parts)
      : parts_(parts),
        layout_(parts.stored.layout),
        media_(parts.settings_, parts.curves_, layout_, parts.tables),
        patterns_(parts, parts.settings_),
        kinds_(parts.tables.add(parts.counted_faces().kinds)) {
    if (parts.settings_.perfusion) {
      blood_rates_ = parts.tables.add(parts.settings_.perfusion->rates);
    }
    if (parts.settings_.method == Method::steady) {
      steady_sources_ =
          parts.tables.add(sources_by_label(DriveValues::over(parts.settings_, {0, 1})));
    }
  }

 private:
  /// A turn's values start with this. The covers follow, and then the sources by label.
  struct Head {
    PartsTurn turn;
    std::array<FaceValues, surface_count> surfaces;
    double field;
    double moving;
    std::array<double, 2> fixed_power;
  };

  Index sources_offset() const {
    return sizeof(Head) + patterns_.moving_count() * sizeof(formula::Cover);
  }

  Head head_of(const DrivenTurn& driven) const {
    const DriveValues& drives = driven.drives;
    return {driven.turn, drives.surfaces, drives.field, drives.moving, parts_.fixed_power(drives)};
  }

  std::vector<Real> sources_by_label(const DriveValues& drives) const {
    const double shared =
        parts_.model.source ? 0 : drives.field * parts_.settings_.sources.field.census().mean;
    std::vector<Real> sources(drives.own.size());
    std::ranges::transform(drives.own, sources.begin(),
                           [shared](double own) { return static_cast<Real>(shared + own); });
    return sources;
  }

  StepValues all_values() const {
    return {
        .bytes = sources_offset() + std::ssize(parts_.curves_) * Index{sizeof(Real)},
        .fill_turn = [self = this->shared_from_this()](Index step, Index turn, std::byte* values) {
          const DrivenTurn driven = self->parts_.turn_of(step, turn);
          *reinterpret_cast<Head*>(values) = self->head_of(driven);
          std::ranges::copy(*driven.covers,
                            reinterpret_cast<formula::Cover*>(values + sizeof(Head)));
          std::ranges::copy(self->sources_by_label(driven.drives),
                            reinterpret_cast<Real*>(values + self->sources_offset()));
        }};
  }

  /// A stage that works in few turns, and needs only to know which.
  Stage occasional(Stage stage) const {
    stage.coverage = 0.01;
    stage.step_values = {.bytes = sizeof(PartsTurn),
                         .fill_turn = [&parts = parts_](Index step, Index turn, std::byte* values) {
                           *reinterpret_cast<PartsTurn*>(values) = parts.turn_of(step, turn).turn;
                         }};
    return stage;
  }

  template <class T>
  static PlaneRing<T> written(const StageCall& call, std::optional<FieldId> field) {
    return field ? call.write<T>(*field) : PlaneRing<T>{};
  }

  CellArrays<Real> cells_in(const StageCall& call, bool with_velocity) const {
    return {layout_.pitch, call.write<Real>(parts_.temperature_),
            written<Real>(call, parts_.enthalpy_), written<Real>(call, parts_.liquid_fraction_),
            written<Real>(call, with_velocity ? parts_.velocity_ : std::nullopt)};
  }

  static void update_in_place(Stage& stage, std::optional<FieldId> field) {
    if (field) {
      stage.reads.push_back({*field});
      stage.writes.push_back(*field);
    }
  }

  void declare_surroundings(Stage& stage) const {
    if (parts_.areas_) {
      stage.reads.push_back({*parts_.areas_, Reach::star(1).of_labels()});
    }
    if (parts_.model.source &&
        std::ranges::count(stage.reads, *parts_.model.source, &FieldRead::field) == 0) {
      stage.reads.push_back({*parts_.model.source});
    }
    if (parts_.perfusion_) {
      stage.reads.push_back({*parts_.perfusion_});
    }
    patterns_.declare(stage);
  }

  FixedSources<Real> sources_in(const StageCall& call, const Real* by_label, double factor) const {
    return {by_label,
            parts_.model.source ? call.read<Real>(*parts_.model.source) : PlaneRing<const Real>{},
            static_cast<Real>(factor), layout_.pitch};
  }

  /// It launches the kernels for the patterns' means too.
  Surroundings<Real> surroundings_in(StageCall& call, const Head& head,
                                     const formula::Cover* covers, FieldId temperature) const {
    const Settings& settings = parts_.settings_;
    Surroundings<Real> around{
        .edges = parts_.stored.edges(settings.driven_faces(layout_)),
        .spacing = layout_.from_user(settings.grid.spacing),
        .per_length = layout_.from_user(Triple<double>{1 / settings.grid.spacing[0],
                                                       1 / settings.grid.spacing[1],
                                                       1 / settings.grid.spacing[2]}),
        .reference = parts_.reference_,
        .absolute_zero = settings.absolute_zero.value_or(0),
        .media = media_.in(call),
        .temperature = call.read<Real>(temperature),
        .labels = call.read<Label>(parts_.labels_),
        .areas = parts_.areas_ ? call.read<Label>(*parts_.areas_) : PlaneRing<const Label>{},
        .kinds = call.table(kinds_),
        .moving_factor = head.moving};
    for (int surface = 0; surface < surface_count; ++surface) {
      around.values[surface] =
          head.surfaces[surface < face_count ? layout_.user_face(surface) : surface];
    }
    if (const std::optional<Perfusion>& blood = settings.perfusion) {
      around.blood = {
          call.table(blood_rates_),
          parts_.perfusion_ ? call.read<Real>(*parts_.perfusion_) : PlaneRing<const Real>{},
          blood->blood_capacity, blood->blood_temperature - parts_.reference_};
    }
    patterns_.take_means(call, head.turn, covers, around);
    return around;
  }

  template <bool Accelerates>
  Stage conduct() const {
    std::vector outputs{parts_.temperature_};
    for (const std::optional<FieldId> field : {parts_.enthalpy_, parts_.velocity_}) {
      if (field) {
        outputs.push_back(*field);
      }
    }
    std::vector inputs = outputs;
    inputs.insert(inputs.begin() + 1, parts_.labels_);
    const auto with = [this]<class Update, class... Rest>(std::type_identity<Update>,
                                                          StageCall& call, Rest... rest) {
      const Head& head = call.step_value<Head>();
      const auto* by_label =
          reinterpret_cast<const Real*>(call.step_table<std::byte>() + sources_offset());
      return Update{{static_cast<Real>(head.turn.gain), static_cast<Real>(head.turn.momentum)},
                    sources_in(call, by_label, head.field),
                    media_.in(call),
                    rest...};
    };
    const auto constant = [&]<bool SourceField>(std::bool_constant<SourceField>) {
      return general_stage(parts_, inputs, outputs, [this, with](StageCall& call) {
        return with(std::type_identity<ConstantMedia<Real, Accelerates, SourceField>>{}, call,
                    media_.conductances(call));
      });
    };
    if (!parts_.enthalpy_ && parts_.model.source) {
      inputs.push_back(*parts_.model.source);
      return constant(std::true_type{});
    }
    if (!parts_.enthalpy_) {
      return constant(std::false_type{});
    }
    return general_stage(parts_, inputs, outputs, [this, with](StageCall& call) {
      return with(std::type_identity<VaryingMedia<Real, Accelerates>>{}, call,
                  written<Real>(call, parts_.liquid_fraction_),
                  call.step_value<Head>().turn.opens && parts_.ledger_.has_value());
    });
  }

  template <bool Accelerates>
  Stage move() const {
    Stage stage = conduct<Accelerates>();
    declare_surroundings(stage);
    update_in_place(stage, parts_.liquid_fraction_);
    update_in_place(stage, parts_.ledger_);
    stage.step_values = all_values();
    stage.launch = [self = this->shared_from_this(), sweep = stage.launch](StageCall& call) {
      sweep(call);
      self->exchange(call);
    };
    return stage;
  }

  void exchange(StageCall& call) const {
    const Head& head = call.step_value<Head>();
    const double volume = parts_.grid().cell_volume();
    call.launch(Exchange<Real>{
        call.planes(),
        layout_.nx,
        layout_.ny,
        surroundings_in(call, head, reinterpret_cast<const formula::Cover*>(&head + 1),
                        parts_.temperature_),
        cells_in(call, true),
        head.turn.gain,
        written<double>(call, parts_.ledger_),
        parts_.ledger_width(),
        head.turn.weight,
        {head.fixed_power[0] / volume, head.fixed_power[1] / volume}});
  }

  Stage keep_start() const {
    const FieldId state = parts_.enthalpy_.value_or(parts_.temperature_);
    Stage stage{.reads = {{state}}, .launch = [state, start = *parts_.start_](StageCall& call) {
                  if (call.step_value<PartsTurn>().opens) {
                    call.launch(PlaneCopy<WideWord>{call.planes(), call.read<WideWord>(state),
                                                    call.write<WideWord>(start)});
                  }
                }};
    update_in_place(stage, parts_.start_);
    return occasional(stage);
  }

  Stage blend() const {
    Stage stage{.reads = {{parts_.labels_, Reach{}.of_labels()}, {*parts_.start_}},
                .launch = [self = this->shared_from_this()](StageCall& call) {
                  if (const double part = call.step_value<PartsTurn>().blend; part != 0) {
                    call.launch(Blend<Real>{{self->layout_.nx, self->layout_.ny, call.planes()},
                                            self->media_.in(call),
                                            call.read<Label>(self->parts_.labels_),
                                            call.read<Real>(*self->parts_.start_),
                                            self->cells_in(call, false),
                                            static_cast<Real>(part)});
                  }
                }};
    for (const std::optional<FieldId> field :
         {std::optional(parts_.temperature_), parts_.enthalpy_, parts_.liquid_fraction_}) {
      update_in_place(stage, field);
    }
    return occasional(stage);
  }

  Stage survey() const {
    Stage stage{
        .reads = StarFields{parts_.temperature_, parts_.labels_}.reads(1),
        .launch = [self = this->shared_from_this()](StageCall& call) { self->take_survey(call); },
        .record_plane_bytes = record_columns_ * Index{sizeof(double)}};
    declare_surroundings(stage);
    update_in_place(stage, parts_.survey_);
    if (parts_.ledger_) {
      stage.reads.push_back({*parts_.ledger_});
    }
    return stage;
  }

  /// As they were last applied, for a stage that takes no step.
  std::pair<Surroundings<Real>, FixedSources<Real>> drives_in(StageCall& call,
                                                              FieldId temperature) const {
    DrivenTurn driven = parts_.turn_before(call.steps().begin);
    driven.turn.opens = true;
    return {surroundings_in(call, head_of(driven), driven.covers->data(), temperature),
            sources_in(call, parts_.ledger_ ? nullptr : call.table(steady_sources_),
                       driven.drives.field)};
  }

  Stage balances(bool writes_sinks, FieldId temperature, FieldId result) const {
    Stage stage{StarFields{temperature, parts_.labels_}.reads(1),
                {result},
                [=, self = this->shared_from_this()](StageCall& call) {
                  const auto [around, sources] = self->drives_in(call, temperature);
                  call.launch(Balances<Real>{{self->layout_.nx, self->layout_.ny, call.planes()},
                                             around,
                                             sources,
                                             writes_sinks,
                                             call.write<Real>(result)});
                }};
    declare_surroundings(stage);
    return stage;
  }

  void take_survey(StageCall& call) const {
    const auto [around, sources] = drives_in(call, parts_.temperature_);
    call.launch(Survey<Real>{call.planes(), layout_.nx, layout_.ny, around, !parts_.ledger_,
                             sources, call.write<double>(parts_.survey_)});
    auto* record = call.record<double>();
    const auto sum = [&](FieldId field, int columns, int first) {
      call.launch(ColumnSums{call.planes(), layout_.ny, columns, call.read<double>(field),
                             record + first, record_columns_});
    };
    sum(parts_.survey_, survey_columns, 0);
    if (parts_.ledger_) {
      sum(*parts_.ledger_, parts_.ledger_width(), survey_columns);
    }
  }

  Parts& parts_;
  const Layout& layout_;
  MediaTables<Real> media_;
  PatternFields patterns_;
  Table<CountedFaces::Kind> kinds_;
  Table<Real> steady_sources_;
  Table<double> blood_rates_;
  int record_columns_ = survey_columns + (parts_.ledger_ ? parts_.ledger_width() : 0);
};

}  // namespace spillway::heat
