#include "solvers/elastic/loss.hpp"

#include <fmt/format.h>

#include "solvers/elastic/creep.hpp"
#include "solvers/elastic/laws.hpp"
#include "solvers/elastic/update.hpp"
#include "solvers/propagation/loss_fit.hpp"
#include "solvers/propagation/medium_field.hpp"

namespace spillway::elastic {
namespace {

Laws laws_of(const Rock& rock, const Settings& settings) {
  return Laws::of(rock, settings.reference_frequency, settings.relaxation->band().anchor);
}

/// The fields of a medium's loss.
struct LossFields {
  std::vector<FieldId> levels;  ///< The stresses, and then each term's memories of them.
  /// In bulk and in shear, for each term or for all.
  std::vector<std::array<FieldId, 2>> strengths;
};

FieldId add_strength(Equation& equation, const Settings& settings, int term, bool in_shear) {
  const auto strength = [&settings, term, in_shear, dt = equation.clock.dt](const Rock& rock) {
    constexpr double lost_in_rounding = 1e-18;  // Less would only make subnormal numbers.
    const Relaxation& relaxation = *settings.relaxation;
    if (rock.matter() == Matter::empty || (in_shear && rock.vs == 0)) {
      return 0.0;
    }
    const Laws laws = laws_of(rock, settings);
    const Relaxation::Medium own = relaxation.medium_of(in_shear ? laws.shear : laws.bulk);
    const double value = own.strength * (relaxation.shares_shape() ? 1 : own.shape[term]) * dt /
                         relaxation.felt_by_step(own, dt);
    return std::abs(value) > lost_in_rounding ? value : 0;
  };
  return equation.add_field(propagation::medium_field(
      fmt::format("{}_loss_{}", in_shear ? "shear" : "bulk", term), *settings.medium.loss_key,
      settings.medium.rocks.volume_of(strength), equation.stored));
}

template <class Real, int Terms>
void launch_creep(StageCall& call, const Layout& layout, const Relaxation& relaxation, double dt,
                  const LossFields& fields) {
  NormalCreep<Real, Terms> normal{{layout.nx, layout.ny, call.planes()}, layout.pitch};
  for (int term = 0; term < Terms; ++term) {
    const double gain = relaxation.gain(term + 1, dt);
    normal.forgetting[term] = static_cast<Real>(relaxation.rate(term + 1) * dt * gain);
    normal.factors[term] = static_cast<Real>(
        gain * gain * (relaxation.shares_shape() ? relaxation.first_shape()[term + 1] : 1));
    for (const int modulus : {0, 1}) {
      normal.strengths[term][modulus] =
          call.read<Real>(fields.strengths[term % fields.strengths.size()][modulus]);
    }
  }
  for (int i = 0; i < 3 * (Terms + 1); ++i) {
    normal.levels[i / 3][i % 3] = call.write<Real>(fields.levels[i / 3 * stress_count + i % 3]);
  }
  call.launch(normal);

  const Triple<int> nodes{layout.nx, layout.ny, layout.nz};
  for (int lacking = 0; lacking < 3; ++lacking) {
    ShearCreep<Real, Terms> shear{{}, layout.pitch, normal.forgetting, normal.factors};
    Triple<int> edges = nodes;
    for (const int side : {0, 1}) {
      const int axis = (lacking + 1 + side) % 3;
      shear.sides[side][axis] = nodes[axis] > 1 ? 1 : 0;
      edges[axis] -= shear.sides[side][axis];
    }
    shear.box = {edges[0], edges[1], call.planes().clipped({0, edges[2]})};
    for (int term = 0; term <= Terms; ++term) {
      shear.levels[term] = call.write<Real>(fields.levels[term * stress_count + yz + lacking]);
      shear.strengths[term % Terms] = normal.strengths[term % Terms][1];
    }
    if (!shear.box.planes.empty()) {
      call.launch(shear);
    }
  }
}

}  // namespace

std::optional<Relaxation> fit_loss(const DeckValue& section, Settings& settings) {
  constexpr double faint = 1e-9;
  const DeckValue reference = section["reference_frequency"];
  const Span loss = settings.medium.inventory.joined().loss;
  if (!settings.medium.loss_key || loss.high < faint) {
    if (reference && !settings.medium.loss_key) {
      reference.warn("has no effect without qp and qs");
    }
    return std::nullopt;
  }
  const Relaxation::Frequencies band = band_of_loss(
      reference, settings.sources, {settings.reference_frequency, settings.reference_frequency});
  std::vector<PowerLaw> extremes;
  for (const double own : {std::max(loss.low, faint), loss.high}) {
    extremes.push_back(PowerLaw::of_loss(1, own, settings.reference_frequency));
  }
  return fit_relaxation(*settings.medium.loss_key, band, extremes, Relaxation::solid,
                        settings.speeds);
}

Moduli moduli_of(const Rock& rock, const Settings& settings, double dt) {
  if (rock.matter() == Matter::empty) {
    return {0, 0};
  }
  if (!settings.relaxation) {
    return {rock.bulk_modulus(), rock.rigidity()};
  }
  const auto felt = [&](const PowerLaw& law) {
    return rock.density /
           settings.relaxation->felt_by_step(settings.relaxation->medium_of(law), dt);
  };
  const Laws laws = laws_of(rock, settings);
  return {felt(laws.bulk), rock.vs > 0 ? felt(laws.shear) : 0};
}

std::vector<FieldId> add_loss(Equation& equation, const Settings& settings,
                              const std::vector<FieldId>& stresses) {
  if (!settings.relaxation) {
    return {};
  }
  const Relaxation& relaxation = *settings.relaxation;
  LossFields fields{stresses};
  Stage stage;
  for (int term = 1; term <= relaxation.terms(); ++term) {
    for (const FieldId stress : stresses) {
      fields.levels.push_back(equation.add_field(
          {.name = fmt::format("slow_{}_{}", equation.fields()[stress].name, term),
           .shown = Shown::never}));
    }
    if (term == 1 || !relaxation.shares_shape()) {
      fields.strengths.push_back({add_strength(equation, settings, term, false),
                                  add_strength(equation, settings, term, true)});
      stage.reads.push_back({fields.strengths.back()[0]});
      stage.reads.push_back({fields.strengths.back()[1], {{}, {1, 1, 1}, true}});
    }
  }
  stage.writes = fields.levels;
  for (const FieldId level : fields.levels) {
    stage.reads.push_back({level});
  }
  const auto launcher = with_real(equation.grid().precision, [&]<class Real>(Real) {
    return std::array{launch_creep<Real, 1>, launch_creep<Real, 2>, launch_creep<Real, 3>,
                      launch_creep<Real, 4>}
        .at(relaxation.terms() - 1);
  });
  stage.launch = [launcher, &equation, &relaxation, fields](StageCall& call) {
    launcher(call, equation.stored.layout, relaxation, equation.clock.dt, fields);
  };
  equation.add_stage(std::move(stage));
  return {fields.levels.begin() + stress_count, fields.levels.end()};
}

}  // namespace spillway::elastic
