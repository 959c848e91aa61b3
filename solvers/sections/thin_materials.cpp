#include "solvers/sections/thin_materials.hpp"

#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "core/text.hpp"
#include "io/formula/centre_check.hpp"
#include "solvers/sections/refinement.hpp"
#include "solvers/sections/signal.hpp"

namespace spillway {
namespace {

using formula::CellMeans;
using formula::MeanQuality;

/// 1 in a material, and 0 elsewhere.
Expression indicator_of(const std::string& image, const ValueRange& range) {
  return Expression(fmt::format("({0}) >= {1} && ({0}) <= {2}", image, range.low, range.high));
}

std::string cure(const DeckValue& deck, const Expression& indicator, const Grid& grid) {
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
      if (centres_suffice(CellMeans({indicator, finer}, MeanQuality::approximate),
                          {0.03, 0.03, 0.25})) {
        return refinement_advice(deck, grid, finer);
      }
    }
  }
  return "make it as thick as a cell, with a conductivity that keeps its resistance";
}

/// How far conduction could be out if a material has the share `found` in place of `meant`, in a
/// layer across the flow or along it.
std::string consequence(const DeckValue& deck, const std::vector<MaterialShare>& materials,
                        int label, double meant) {
  const std::vector<DeckValue> tables = deck["material"].list();
  const double own = tables[label]["conductivity"].number();
  const double found = materials[label].share;
  double others = 0;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    others +=
        std::cmp_equal(i, label) ? 0 : materials[i].share * tables[i]["conductivity"].number();
  }
  others /= std::max(1 - found, 1e-300);
  const double contrast = std::max(own / others, others / own);
  const double ratio = (1 + meant * (contrast - 1)) / (1 + found * (contrast - 1));
  if (!std::isfinite(ratio)) {
    return "so a path for heat may be opened or cut";
  }
  const double factor = std::max(ratio, 1 / ratio);
  return factor < 2 ? "so conduction may be out by " + format_percent(factor - 1)
                    : fmt::format("so conduction may be out by a factor of {:.3g}", factor);
}

/// Returns whether it warned.
bool warn_of_share(const DeckValue& deck, const std::vector<MaterialShare>& materials,
                   const ValueRange& range, const Grid& grid) {
  constexpr double most_ratio = 1.5;
  constexpr double many_missed = 0.2;
  const DeckValue table = deck["material"].list()[range.label];
  const MaterialShare& material = materials[range.label];
  const Expression indicator = indicator_of(read_formula(deck["image"]["formula"], ""), range);
  const CellMeans means({indicator, grid}, MeanQuality::approximate);
  const double meant = means.overall().value;
  if (meant == 0) {
    return false;
  }
  const double ratio = material.share / meant;
  std::string finding;
  if (material.share == 0) {
    finding = fmt::format("fills no cell, though the formula gives it {} of the volume, {}",
                          format_percent(meant), consequence(deck, materials, range.label, meant));
  } else if (!material.sampled && (ratio > most_ratio || ratio < 1 / most_ratio)) {
    finding = fmt::format("fills {} of the cells, though the formula gives it {} of the volume, {}",
                          format_percent(material.share), format_percent(meant),
                          consequence(deck, materials, range.label, meant));
  } else if (const auto thin = find_thin_features(means); thin.missed > many_missed) {
    finding = fmt::format(
        "has a layer or a gap near [{:.6g}, {:.6g}, {:.6g}] m that falls between the cells' "
        "centres, and so is left out",
        thin.place[0], thin.place[1], thin.place[2]);
  } else {
    return false;
  }
  table.warn(fmt::format("\"{}\" {}; {}", material.name, finding, cure(deck, indicator, grid)));
  return true;
}

}  // namespace

void warn_of_thin_materials(const DeckValue& deck, const std::vector<ValueRange>& ranges,
                            const std::vector<MaterialShare>& materials, const Grid& grid) {
  constexpr std::size_t most_examined = 16;
  const DeckValue image = deck["image"]["formula"];
  std::vector<ValueRange> scarcest = ranges;
  std::ranges::stable_sort(scarcest, {},
                           [&](const auto& one) { return materials[one.label].share; });
  // With two materials, what one lacks the other has.
  const std::size_t examined =
      image ? std::min(std::max<std::size_t>(ranges.size() - 1, 1), most_examined) : 0;
  for (std::size_t i = 0; i < scarcest.size(); ++i) {
    const MaterialShare& material = materials[scarcest[i].label];
    if (!(i < examined && warn_of_share(deck, materials, scarcest[i], grid)) &&
        material.share == 0) {
      deck["material"].list()[scarcest[i].label].warn(fmt::format(
          "\"{}\" fills no cell, so it has no effect; check its value against the image's",
          material.name));
    }
  }
}

}  // namespace spillway
