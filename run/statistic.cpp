#include "run/statistic.hpp"

#include <cmath>
#include <numbers>

#include "io/output/xdmf.hpp"
#include "kernels/accumulate.hpp"

namespace spillway {
namespace {

constexpr std::array<const char*, 3> term_names{"cosine", "sine", "sum"};

/// A stage that reads some `fields` at the grid's cells in a window, and updates what is `kept`
/// there.
Stage stage_in(const Equation& equation, const Window& window, const std::vector<FieldId>& fields,
               const std::vector<FieldId>& kept, decltype(Stage::launch) launch) {
  Stage stage{.writes = kept,
              .launch = std::move(launch),
              .planes = window[2],
              .coverage = static_cast<double>(box_of(window).plane_cells()) /
                          static_cast<double>(equation.stored.layout.plane_cells())};
  for (const FieldId field : fields) {
    stage.reads.push_back({field, equation.layout_of(field).reach_on_grid()});
  }
  for (const FieldId own : kept) {
    stage.reads.push_back({own});
  }
  return stage;
}

/// The stage that adds a field to what is `kept` in a window, by `rule_at(call)`.
template <class Real, class RuleAt>
Stage accumulation(const Equation& equation, FieldId field, const Window& window,
                   const std::vector<FieldId>& kept, RuleAt rule_at) {
  using Rule = std::invoke_result_t<RuleAt, const StageCall&>;
  const FieldLayout layout = equation.layout_of(field);
  const Box box = box_of(window);
  const Index pitch = equation.layout_of(kept.front()).pitch;
  const auto launch = [=](StageCall& call) {
    const auto launch_as = [&]<bool Staggered>() {
      Accumulate<Real, Rule, Staggered> work{{box.columns, box.rows, call.planes(), box.first_row},
                                             static_cast<int>(window[0].begin),
                                             layout.on_grid(call.read<Real>(field)),
                                             pitch,
                                             {},
                                             rule_at(call)};
      for (int i = 0; i < Rule::count; ++i) {
        work.kept[i] = call.write<typename Rule::Kept>(kept[i]);
      }
      call.launch(work);
    };
    layout.reach_on_grid().is_own_cell() ? launch_as.template operator()<false>()
                                         : launch_as.template operator()<true>();
  };
  return stage_in(equation, window, {field}, kept, launch);
}

template <class Real>
Stage vector_peak(const Equation& equation, const std::vector<FieldId>& components,
                  const Window& window, FieldId kept) {
  return stage_in(equation, window, components, {kept}, [=, &equation](StageCall& call) {
    VectorPeak<Real> work{box_of({window[0], window[1], call.planes()}),
                          static_cast<int>(window[0].begin),
                          0,
                          {},
                          equation.layout_of(kept).pitch,
                          call.write<Real>(kept)};
    for (const FieldId field : components) {
      work.components[work.count++] = equation.layout_of(field).on_grid(call.read<Real>(field));
    }
    call.launch(work);
  });
}

template <class Sum, int Count>
auto weights_of_fit(const Clock& clock, double frequency) {
  return [clock, frequency](const StageCall& call) {
    const Triple<double> terms = sinusoid_terms(frequency, clock.sample_time(call.steps().begin));
    WeightedSums<Sum, Count> rule{};
    for (int i = 0; i < Count; ++i) {
      rule.weights[i] = static_cast<Sum>(terms[i]);
    }
    return rule;
  };
}

}  // namespace

Statistic::Statistic(Equation& equation, StatisticSpec spec, const Selection& output_cells)
    : equation_(equation), spec_(std::move(spec)) {
  const Layout& layout = equation.stored.layout;
  window_ = {Range{0, layout.nx}, {0, layout.ny}, layout.planes()};
  if (spec_.has_own_file) {
    spec_.cells = select_all(equation.grid().shape);
  } else {
    std::ranges::transform(equation.stored.place_of(spec_.cells), window_.begin(),
                           [](const Strided& along) {
                             return Range{along.first, along.first + along.count};
                           });
  }
  written_cells_ = spec_.has_own_file ? output_cells : spec_.cells;
  add_fields(equation);
  for (Stage& stage : with_real(equation.grid().precision,
                                [this]<class Real>(Real) { return make_stages<Real>(); })) {
    records_.push_back({std::move(stage)});
  }
}

void Statistic::add_fields(Equation& equation) {
  const FieldSpec field = equation.fields()[spec_.field];
  const bool is_extreme = spec_.kind <= StatisticSpec::minimum;
  const auto add = [&](const std::string& suffix) {
    kept_.push_back(equation.add_field(
        {.name = spec_.has_own_file ? "peak_" + spec_.name : spec_.name + "_" + suffix,
         .unit = field.unit,
         .lifetime = Lifetime::accumulated,
         .element = spec_.wide ? Element::float64 : Element::real,
         .shown = Shown::never,
         .reference = is_extreme ? field.reference : 0,
         .window = spec_.has_own_file ? std::nullopt : std::optional(window_),
         .saved_name = spec_.has_own_file ? "" : "statistic_" + spec_.name + "_" + suffix}));
  };
  const std::string kind = StatisticSpec::kind_names[spec_.kind];
  if (spec_.frequency > 0) {
    // A field that does not swing about 0 has a mean to fit too.
    std::for_each_n(term_names.begin(), field.about_zero ? 2 : 3, [&](const char* term) {
      add(spec_.kind == StatisticSpec::spectrum ? term : kind + "_" + term);
    });
  } else if (spec_.kind == StatisticSpec::heating) {
    for (const FieldId squared : equation.sound->heating->squared) {
      add(kind + "_of_" + equation.fields()[squared].name);
    }
  } else {
    add(kind);
  }
  if (spec_.kind == StatisticSpec::dose) {
    add("dose_rate");
  }
}

template <class Real>
std::vector<Stage> Statistic::make_stages() const {
  const double reference = equation_.fields()[spec_.field].reference;
  const Index first = spec_.first_step;
  const auto by = [this](auto rule_at) {
    return std::vector{accumulation<Real>(equation_, spec_.field, window_, kept_, rule_at)};
  };
  const auto fit_in = [&]<class Sum>(Sum) {
    return kept_.size() == 2 ? by(weights_of_fit<Sum, 2>(equation_.clock, spec_.frequency))
                             : by(weights_of_fit<Sum, 3>(equation_.clock, spec_.frequency));
  };
  if (!spec_.components.empty()) {
    return {vector_peak<Real>(equation_, spec_.components, window_, kept_.front())};
  }
  if (spec_.frequency > 0) {
    return spec_.wide ? fit_in(0.0) : fit_in(Real{});
  }
  if (spec_.kind == StatisticSpec::dose) {
    return by([first,
               above = reference - equation_.freezing_point.value() - 43](const StageCall& call) {
      return ThermalDose{above, call.steps().begin == first ? 0 : call.seconds_since_look() / 60};
    });
  }
  if (spec_.kind <= StatisticSpec::peak) {
    return by([reference, kind = spec_.kind, first](const StageCall& call) {
      return Extreme<Real>{kind == StatisticSpec::minimum ? Real{-1} : Real{1},
                           kind == StatisticSpec::peak, static_cast<Real>(reference),
                           call.steps().begin == first};
    });
  }
  std::vector<Stage> stages;
  for (const FieldId field : spec_.kind == StatisticSpec::rms ? std::vector{spec_.field}
                                                              : equation_.sound->heating->squared) {
    stages.push_back(
        accumulation<Real>(equation_, field, window_, {kept_[stages.size()]},
                           [reference](const StageCall&) { return SumOfSquares{reference}; }));
  }
  return stages;
}

SinusoidFit Statistic::fit(Index last_step) const {
  return {equation_.clock, {spec_.first_step, last_step + 1}, spec_.frequency, kept_.size() == 3};
}

Quantity Statistic::amplitude(Index last_step) const {
  Quantity size = quantity_of(equation_, kept_.front());
  if (spec_.frequency > 0) {
    size.name = spec_.name + "_amplitude";
    size.parts = kept_;
    size.value = [fit = fit(last_step)](auto sums) { return std::sqrt(std::norm(fit(sums))); };
  }
  return size;
}

Quantity Statistic::heating(Index last_step) const {
  const Heating& law = equation_.sound->heating.value();
  Quantity heat{spec_.name + "_heating", "W/m^3", false, kept_};
  heat.parts.insert(heat.parts.end(), law.constants.begin(), law.constants.end());
  // The power is linear in the means, so a factor that they share may come last.
  if (spec_.frequency > 0) {
    heat.value = [&law, fit = fit(last_step),
                  means = law.means_of_tone(spec_.frequency)](auto stored) {
      return std::norm(fit(stored.first(2))) * law.power(means, stored.subspan(2));
    };
  } else {
    heat.value = [&law, sums = kept_.size(),
                  samples = last_step - spec_.first_step + 1](auto stored) {
      return law.power(stored.first(sums), stored.subspan(sums)) / static_cast<double>(samples);
    };
  }
  return heat;
}

QuantityGroup Statistic::results(Index last_step) const {
  Quantity first = spec_.kind == StatisticSpec::heating ? heating(last_step) : amplitude(last_step);
  first.prominence = [sign = spec_.kind == StatisticSpec::minimum ? -1 : 1](double value) {
    return std::isnan(value) ? -HUGE_VAL : sign * value;
  };
  if (spec_.kind == StatisticSpec::rms) {
    first.value = [samples = static_cast<double>(last_step - spec_.first_step + 1)](auto squares) {
      return std::sqrt(squares[0] / samples);
    };
  } else if (spec_.kind == StatisticSpec::dose) {
    constexpr double within_float32 = 1e38;
    first.unit = "min";
    first.value = [](auto dose) { return dose[0] > within_float32 ? +within_float32 : dose[0]; };
  }
  if (spec_.kind != StatisticSpec::spectrum) {
    return {{first}, written_cells_};
  }
  const double lead = 2 * std::numbers::pi * spec_.frequency * equation_.clock.dt *
                      equation_.fields()[spec_.field].ahead;
  const auto phase = [fit = fit(last_step), lead](auto sums) {
    return std::remainder(std::arg(fit(sums)) - lead, 2 * std::numbers::pi);
  };
  return {{first, {spec_.name + "_phase", "rad", true, kept_, phase}}, written_cells_};
}

QuantityGroup Statistic::drawn(Index last_step) const {
  QuantityGroup group{results(last_step).quantities, spec_.cells};
  // Each degree doubles a dose, so its hottest cell would hide all others.
  if (spec_.kind == StatisticSpec::dose) {
    Quantity& dose = group.quantities.front();
    dose.name = "log10 of " + dose.name;
    dose.value = [](auto minutes) { return std::log10(std::max(minutes[0], 1e-6)); };
  }
  return group;
}

std::string Statistic::file() const {
  return spec_.has_own_file ? output_names::peak_field : output_names::statistics;
}

std::string Statistic::picture() const {
  return spec_.has_own_file ? output_names::peak_picture : output_names::statistics_picture;
}

Index Statistic::result_bytes() const {
  const Index datasets = spec_.kind == StatisticSpec::spectrum ? 2 : 1;
  return (spec_.complete ? datasets : 0) * cell_count(shape_of(written_cells_)) *
         value_bytes(equation_.grid().precision);
}

double Statistic::disk_bytes() const {
  return static_cast<double>(result_bytes() + field_file_overhead) +
         xdmf_bytes({{spec_.name}, selected_grid(equation_.grid(), written_cells_)}, 1);
}

bool Statistic::writes(const std::string& name) const {
  return name == file() || name == output_names::description_of(file()) || name == picture();
}

}  // namespace spillway
