#include "run/statistic.hpp"

#include <cmath>
#include <numbers>

#include "io/output/xdmf.hpp"
#include "kernels/accumulate.hpp"
#include "run/sinusoid_fit.hpp"

namespace spillway {
namespace {

constexpr std::array<const char*, 3> term_names{"cosine", "sine", "sum"};

/// The stage that adds a field to what is `kept` in a window, by `rule_at(step)`.
template <class Real, class RuleAt>
Stage accumulation(const Equation& equation, FieldId field, const Window& window,
                   const std::vector<FieldId>& kept, RuleAt rule_at) {
  using Rule = decltype(rule_at(Index{}));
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
                                             rule_at(call.steps().begin)};
      for (int i = 0; i < Rule::count; ++i) {
        work.kept[i] = call.write<typename Rule::Kept>(kept[i]);
      }
      call.launch(work);
    };
    layout.reach_on_grid().is_own_cell() ? launch_as.template operator()<false>()
                                         : launch_as.template operator()<true>();
  };
  Stage stage{.reads = {{field, layout.reach_on_grid()}},
              .writes = kept,
              .launch = launch,
              .planes = window[2],
              .coverage = static_cast<double>(box.plane_cells()) /
                          static_cast<double>(equation.stored.layout.plane_cells())};
  for (const FieldId own : kept) {
    stage.reads.push_back({own});
  }
  return stage;
}

template <class Sum, int Count>
auto weights_of_fit(const Clock& clock, double frequency) {
  return [clock, frequency](Index step) {
    const Triple<double> terms = sinusoid_terms(frequency, clock.sample_time(step));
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
  record_.stage =
      with_real(equation.grid().precision, [this]<class Real>(Real) { return stage<Real>(); });
}

void Statistic::add_fields(Equation& equation) {
  const FieldSpec field = equation.fields()[spec_.field];
  const bool is_extreme = spec_.kind <= StatisticSpec::minimum;
  const auto add = [&](const char* suffix) {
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
  if (spec_.kind == StatisticSpec::spectrum) {
    // A field that does not swing about 0 has a mean to fit too.
    std::for_each_n(term_names.begin(), field.about_zero ? 2 : 3, add);
  } else {
    add(StatisticSpec::kind_names[spec_.kind]);
  }
}

template <class Real>
Stage Statistic::stage() const {
  const double reference = equation_.fields()[spec_.field].reference;
  const auto by = [this](auto rule_at) {
    return accumulation<Real>(equation_, spec_.field, window_, kept_, rule_at);
  };
  const auto fit_in = [&]<class Sum>(Sum) {
    return kept_.size() == 2 ? by(weights_of_fit<Sum, 2>(equation_.clock, spec_.frequency))
                             : by(weights_of_fit<Sum, 3>(equation_.clock, spec_.frequency));
  };
  if (spec_.kind == StatisticSpec::spectrum) {
    return spec_.wide ? fit_in(0.0) : fit_in(Real{});
  }
  if (spec_.kind == StatisticSpec::rms) {
    return by([reference](Index) { return SumOfSquares{reference}; });
  }
  return by([reference, kind = spec_.kind, first = spec_.first_step](Index step) {
    return Extreme<Real>{kind == StatisticSpec::minimum ? Real{-1} : Real{1},
                         kind == StatisticSpec::peak, static_cast<Real>(reference), step == first};
  });
}

QuantityGroup Statistic::results(Index last_step) const {
  Quantity first = quantity_of(equation_, kept_.front());
  first.prominence = [sign = spec_.kind == StatisticSpec::minimum ? -1 : 1](double value) {
    return std::isnan(value) ? -HUGE_VAL : sign * value;
  };
  if (spec_.kind == StatisticSpec::rms) {
    first.value = [samples = static_cast<double>(last_step - spec_.first_step + 1)](auto squares) {
      return std::sqrt(squares[0] / samples);
    };
  }
  if (spec_.kind != StatisticSpec::spectrum) {
    return {{first}, written_cells_};
  }
  const SinusoidFit fit(equation_.clock, {spec_.first_step, last_step + 1}, spec_.frequency,
                        kept_.size() == 3);
  const double lead = 2 * std::numbers::pi * spec_.frequency * equation_.clock.dt *
                      equation_.fields()[spec_.field].ahead;
  const auto phase = [fit, lead](auto sums) {
    return std::remainder(std::arg(fit(sums)) - lead, 2 * std::numbers::pi);
  };
  return {{{spec_.name + "_amplitude", first.unit, false, kept_,
            [fit](auto sums) { return std::sqrt(std::norm(fit(sums))); }, first.prominence},
           {spec_.name + "_phase", "rad", true, kept_, phase}},
          written_cells_};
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
