#include "solvers/sections/thin_materials.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/formula/centre_check.hpp"
#include "io/formula/texture.hpp"
#include "solvers/sections/refinement.hpp"

namespace spillway {
namespace {

using formula::CellMeans;
using formula::MeanQuality;

constexpr double many_missed = 0.2;

bool is_shown_well(const CellMeans& region) {
  const double cells = region.overall().value * static_cast<double>(cell_count(region.shape()));
  return cells > 0.9 && centres_suffice(region, {0.03, 0.03, 0.25}) &&
         find_thin_features(region).missed <= many_missed;
}

std::string cure(const DeckValue& deck, const Expression& indicator, const Grid& grid,
                 bool conducts) {
  const Triple<bool> axes{indicator.uses(0), indicator.uses(1), indicator.uses(2)};
  double spacing = 0;
  for (int axis = 0; axis < 3; ++axis) {
    spacing = std::max(spacing, axes[axis] && grid.spans(axis) ? grid.spacing[axis] : 0);
  }
  for (double decade = 1; decade < 1e6 && spacing > 0; decade *= 10) {
    for (const double factor : {2, 5, 10}) {
      const Grid finer = refined(grid, spacing / (decade * factor), axes);
      if (!within_size_limits(finer.shape)) {
        break;
      }
      if (is_shown_well(CellMeans({indicator, finer}, MeanQuality::approximate))) {
        return refinement_advice(deck, grid, finer);
      }
    }
  }
  if (!conducts) {
    return "make it as thick as a cell";
  }
  return "make it as thick as a cell, with a conductivity that keeps its resistance across it or "
         "its conductance along it, whichever matters";
}

/// How far conduction could be out if a material has the fraction `found` in place of `meant`, in a
/// layer across the flow or along it.
std::string consequence(const DeckValue& deck, const std::vector<MaterialFraction>& materials,
                        int label, double meant, double found) {
  const std::vector<DeckValue> tables = deck["material"].list();
  if (!std::ranges::all_of(tables,
                           [](const DeckValue& one) { return one["conductivity"].is_number(); })) {
    return "so conduction through it may be far out";
  }
  const double own = tables[label]["conductivity"].number();
  double others = 0;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    others +=
        std::cmp_equal(i, label) ? 0 : materials[i].fraction * tables[i]["conductivity"].number();
  }
  others /= std::max(1 - materials[label].fraction, 1e-300);
  const double contrast = std::max(own / others, others / own);
  const double ratio = (1 + meant * (contrast - 1)) / (1 + found * (contrast - 1));
  if (!std::isfinite(ratio)) {
    return "so a path for heat may be opened or cut";
  }
  const double factor = std::max(ratio, 1 / ratio);
  return factor < 2 ? "so conduction may be out by " + format_percent(factor - 1)
                    : fmt::format("so conduction may be out by a factor of {:.3g}", factor);
}

struct Fault {
  std::string text;
  ThinRule::Showing showing;
};

/// How the cells misshape a material, if they do.
std::optional<Fault> fault_of(const DeckValue& deck, const std::vector<MaterialFraction>& materials,
                              int label, const CellMeans& region,
                              const std::optional<ThinRule>& rule) {
  constexpr double most_ratio = 1.5;
  const MaterialFraction& material = materials[label];
  const double meant = region.overall().value;
  const auto harm = [&](double found) {
    return rule ? "so " + rule->harm : consequence(deck, materials, label, meant, found);
  };
  const auto wrong_fraction = [&] {
    return fmt::format(
        "fills {}, though {} it {} of the volume, {}",
        material.fraction == 0 ? "no cell" : format_percent(material.fraction) + " of the cells",
        deck["shape"] ? "the shapes give" : "the formula gives", format_percent(meant),
        harm(material.fraction));
  };
  if (meant == 0 || is_noise(region)) {
    return std::nullopt;
  }
  const double ratio =
      material.sampled ? 1 : std::max(material.fraction / meant, meant / material.fraction);
  if (material.fraction == 0 || ratio > most_ratio) {
    return Fault{wrong_fraction(),
                 material.fraction < meant / most_ratio ? ThinRule::lost : ThinRule::miscounted};
  }
  const formula::ThinFeatures thin = find_thin_features(region);
  if (thin.missed > many_missed) {
    return Fault{
        fmt::format(
            "has a layer or a gap near [{:.6g}, {:.6g}, {:.6g}] m that falls between the cells' "
            "centres, {}",
            thin.place[0], thin.place[1], thin.place[2], harm(0)),
        ThinRule::lost};
  }
  if (thin.narrow > 0.5 && !is_shown_well(region)) {
    return Fault{
        ratio > 1.1 ? wrong_fraction() : "is so thin that the cells leave holes in it, " + harm(0),
        ratio > 1.1 ? ThinRule::miscounted : ThinRule::ragged};
  }
  return std::nullopt;
}

}  // namespace

std::vector<bool> warn_of_thin_materials(const DeckValue& deck,
                                         const std::vector<MaterialFraction>& materials,
                                         const std::vector<std::string>& regions, const Grid& grid,
                                         const std::optional<ThinRule>& rule) {
  std::vector<bool> averaged(materials.size());
  constexpr std::size_t most_examined = 16;
  std::vector<int> scarcest(materials.size());
  std::iota(scarcest.begin(), scarcest.end(), 0);
  std::ranges::stable_sort(scarcest, {}, [&](int label) { return materials[label].fraction; });
  // With two materials, what one lacks the other has.
  std::size_t to_examine =
      regions.empty() ? 0 : std::clamp<std::size_t>(regions.size() - 1, 1, most_examined);
  for (const int label : scarcest) {
    std::optional<std::string> warning;
    if (to_examine > 0) {
      --to_examine;
      const Expression region(regions[label]);
      const auto fault =
          fault_of(deck, materials, label, {{region, grid}, MeanQuality::approximate}, rule);
      const ThinRule::Cure done =
          fault && rule ? rule->average(label, fault->showing) : ThinRule::none;
      averaged[label] = done == ThinRule::partial || done == ThinRule::whole;
      if (done >= ThinRule::whole) {
        continue;
      }
      if (fault) {
        warning = fault->text + "; " + cure(deck, region, grid, !rule);
      }
    }
    if (warning || materials[label].fraction == 0) {
      deck["material"].list()[label].warn(fmt::format(
          "\"{}\" {}", materials[label].name,
          warning.value_or(
              deck["shape"]
                  ? "fills no cell, so it has no effect"
                  : "fills no cell, so it has no effect; check its value against the image's")));
    }
  }
  return averaged;
}

}  // namespace spillway
