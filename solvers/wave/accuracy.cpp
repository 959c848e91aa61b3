#include "solvers/wave/accuracy.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "solvers/propagation/trace_errors.hpp"
#include "solvers/sections/precision.hpp"
#include "solvers/sections/refinement.hpp"
#include "solvers/wave/near_field.hpp"

namespace spillway::wave {
namespace {

/// A file with no spacing of its own would shrink with the grid's.
std::string advice_for(const DeckValue& deck, const Settings& settings, double spacing) {
  const Grid& grid = settings.domain.grid;
  return refinement_advice(deck, grid, refined(grid, spacing), settings.medium.spacing_keys);
}

void warn_of_free_surfaces(const DeckValue& deck, const Settings& settings, const Timing& timing) {
  const std::vector<DeckValue> tables = source_tables(deck["source"]);
  std::vector<bool> warned(tables.size());
  for (const SourcePoint& point : settings.sources.points) {
    if (point.amplitude != 0 && !warned[point.wavelet] &&
        settings.domain.on_free_surface(point.position)) {
      warned[point.wavelet] = true;
      tables[point.wavelet].warn(
          "lies on a free surface, where it radiates nothing; move it into the model");
    }
  }
  const Positions& positions = timing.receivers.positions;
  const auto deaf = std::count_if(positions.begin(), positions.end(), [&](const auto& position) {
    return settings.domain.on_free_surface(position);
  });
  if (deaf > 0) {
    deck["receivers"].warn(
        fmt::format("{} of them record only 0, on a free surface; move them into the model", deaf));
  }
}

void warn_of_near_receivers(const DeckValue& deck, const Settings& settings) {
  const NearReceivers near = find_near_receivers(settings, worth_a_warning);
  if (near.count == 0) {
    return;
  }
  const Grid& grid = settings.domain.grid;
  const std::string move = fmt::format("move them {:.4g} m from any source",
                                       source_spread * settings.domain.coarsest_spacing());
  double spacing = near.distance / source_spread;
  // The field is finite at a plane, and its error goes as the spacing.
  if (grid.dimensions() == 1) {
    spacing =
        std::max(spacing, settings.domain.coarsest_spacing() * 2 * aim_of_advice / near.error);
  }
  const std::string worst =
      std::isinf(near.error)
          ? fmt::format(
                "point {} is on one, where the exact pressure is infinite and the trace depends on "
                "the spacing; {}",
                near.worst, move)
          : fmt::format("point {}, {:.3g} m from one, will be out by about {}; {}, or {}",
                        near.worst, near.distance, format_percent(near.error), move,
                        advice_for(deck, settings,
                                   std::min(spacing, settings.domain.coarsest_spacing() / 1.25)));
  deck["receivers"].warn(
      fmt::format("{} of them lie within the few nodes over which the grid spreads a source: {}",
                  near.count, worst));
}

/// The field has a crease at a surface, which the grid rounds off.
void warn_of_receivers_on_surfaces(const DeckValue& deck, const Settings& settings) {
  constexpr Index most_pairs = 10'000'000;
  const Index examined =
      std::min(std::ssize(settings.receivers), most_pairs / (std::ssize(settings.radiators) + 1));
  const double spacing = settings.domain.coarsest_spacing();
  for (Index number = 0; number < examined; ++number) {
    const Triple<double>& receiver = settings.receivers[number];
    const double error =
        2 * spacing * settings.sources.shortest_period().main / settings.speeds.sketch.at(receiver);
    if (error > worth_a_warning && distance_from_radiators(settings, receiver) < surface_spread) {
      return deck["receivers"].warn(
          fmt::format("point {} lies within the few nodes over which the grid spreads a bowl or "
                      "disc, and may be out by {}; move it {:.4g} m from the surface",
                      number, format_percent(std::min(error, 1.0)), surface_spread * spacing));
    }
  }
}

/// What a face between bone and water may cost a wave, by the square of the spacing. The factors
/// are fitted to exact answers in 1D.
double contrast_error(const Settings& settings, double spacing) {
  const double per_node = 2 * std::numbers::pi * settings.sources.shortest_period().main * spacing /
                          settings.speeds.slowest;
  const double contrast =
      std::min(std::log2(settings.ranges.density.high / settings.ranges.density.low), 1.0);
  return std::min((settings.medium.is_averaged ? 0.28 : 0.04) * contrast * per_node * per_node,
                  1.0);
}

void warn_of_blurred_faces(const DeckValue& deck, const Settings& settings) {
  const double spacing = settings.domain.coarsest_spacing();
  if (const double error = contrast_error(settings, spacing);
      settings.medium.is_averaged && error > worth_a_warning) {
    deck["grid"]["spacing"].warn(fmt::format(
        "the model has finer detail than the nodes, which take its means; that blurs sharp faces, "
        "and may put what they reflect or pass on out by {}; {}",
        format_percent(error),
        advice_for(deck, settings, spacing * std::sqrt(0.9 * worth_a_warning / error))));
  }
}

void describe_medium(const Settings& settings, Overview& overview) {
  const Speeds& stated = settings.medium.speeds;
  const MediumRanges& ranges = settings.ranges;
  overview.fields = {{"velocity", "m/s", stated.slowest, stated.fastest}};
  if (settings.medium.density_key) {
    overview.fields.push_back({"density", "kg/m^3", ranges.density.low, ranges.density.high});
  }
  if (settings.is_dense()) {
    overview.errors.push_back({"contrast",
                               contrast_error(settings, settings.domain.coarsest_spacing()),
                               "of what a sharp face reflects or passes on"});
  }
  if (!settings.relaxation) {
    return;
  }
  if (settings.medium.loss_key->key().ends_with(".q") && ranges.loss.low > 0) {
    overview.fields.push_back(
        {"q", "", PowerLaw{1, ranges.loss.high}.quality(), PowerLaw{1, ranges.loss.low}.quality()});
  } else if (ranges.frequency.low > 0) {
    overview.fields.push_back({"absorption", "dB/cm",
                               ranges.nepers.low / nepers_per_metre_in_db_per_cm,
                               ranges.nepers.high / nepers_per_metre_in_db_per_cm});
  }
  if (settings.relaxation->error() > 1e-9) {  // A tone's is exact.
    overview.errors.push_back(
        {"absorption", settings.relaxation->error(), "of its law, within the sources' band"});
  }
}

}  // namespace

Precision choose_precision(const DeckValue& key, const Settings& settings, double dt) {
  // A step changes the field's rate by the inverse square of the steps in a period. The factors are
  // fitted to runs in both precisions; in 1D no spreading thins the errors out.
  const Grid& grid = settings.domain.grid;
  const double factor = grid.dimensions() == 1
                            ? std::clamp(static_cast<double>(grid.cells()) / 6000, 0.05, 0.25)
                            : 0.01;
  const double steps = 1 / (settings.sources.longest_period().main * dt);
  return settle_precision(key, grid.precision, factor * float32_rounding * steps * steps,
                          aim_of_advice);
}

Overview assess_accuracy(const DeckValue& deck, const Settings& settings, const Timing& timing,
                         double returned) {
  warn_of_free_surfaces(deck, settings, timing);
  Overview overview = assess_traces(deck, settings, timing, returned, [&](double spacing) {
    return advice_for(deck, settings, spacing);
  });
  warn_of_near_receivers(deck, settings);
  warn_of_receivers_on_surfaces(deck, settings);
  warn_of_blurred_faces(deck, settings);

  describe_medium(settings, overview);
  return overview;
}

}  // namespace spillway::wave
