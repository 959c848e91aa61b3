#include "solvers/elastic/accuracy.hpp"

#include <fmt/format.h>

#include "solvers/elastic/point.hpp"
#include "solvers/propagation/trace_errors.hpp"
#include "solvers/sections/refinement.hpp"

namespace spillway::elastic {
namespace {

void warn_of_receivers_in_voids(const DeckValue& deck, const Settings& settings) {
  if (!settings.medium.inventory.has_void) {
    return;
  }
  const auto lost = std::ranges::count_if(settings.receivers, [&](const Triple<double>& position) {
    return Point(settings, position, false).matter() == Matter::empty;
  });
  if (lost > 0) {
    deck["receivers"].warn(
        fmt::format("{} of them lie in a void, or in a gas that is taken as one, and record only "
                    "0; move them onto the surface or below",
                    lost));
  }
}

void describe_medium(const Settings& settings, Overview& overview) {
  const Extremes& stated = settings.medium.inventory.stated;
  const auto describe = [&](const char* name, const char* unit, const Span& span) {
    if (!span.empty() && span.low < lossless) {
      overview.fields.push_back(
          {name, unit, span.low, span.high < lossless ? span.high : span.low});
    }
  };
  describe("vp", "m/s", stated.vp);
  describe("vs", "m/s", stated.vs);
  describe("density", "kg/m^3", stated.density);
  describe("qp", "", stated.qp);
  describe("qs", "", stated.qs);
  if (settings.relaxation && settings.relaxation->error() > 1e-9) {  // A tone's is exact.
    overview.errors.push_back(
        {"absorption", settings.relaxation->error(), "of its law, within the sources' band"});
  }
}

}  // namespace

Overview assess_accuracy(const DeckValue& deck, const Settings& settings, const Timing& timing) {
  const Grid& grid = settings.domain.grid;
  const bool is_solid = settings.medium.inventory.has(Matter::solid);
  Overview overview = assess_traces(deck, settings, timing, settings.returned, [&](double spacing) {
    return refinement_advice(deck, grid, refined(grid, spacing), settings.medium.spacing_keys) +
           (is_solid ? ", for the slowest shear or surface wave" : "");
  });
  warn_of_receivers_within(deck, settings, 5);
  warn_of_receivers_in_voids(deck, settings);
  describe_medium(settings, overview);
  return overview;
}

}  // namespace spillway::elastic
