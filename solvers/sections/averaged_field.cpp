#include "solvers/sections/averaged_field.hpp"

#include <fmt/format.h>

#include "io/field/mapped_volume.hpp"
#include "io/formula/expression_volume.hpp"
#include "io/formula/texture.hpp"
#include "solvers/sections/contact_volume.hpp"

namespace spillway {
namespace {

using formula::CellMeans;
using formula::MeanQuality;
using Neighbour = Contact::Neighbour;

/// The image's formula says how much of a cell's mean lies in each material.
ContactRule apportion_by_material(const CellMeans& means, const Image& image) {
  std::vector<CellMeans> parts;
  parts.reserve(image.regions.size());
  for (const std::string& region : image.regions) {
    parts.push_back(means.where(region));
  }
  return [parts = std::move(parts)](const Contact& contact) {
    Sharing sharing{0};
    for (int label = 0; label < std::ssize(parts); ++label) {
      const double amount = parts[label].mean_in(contact.cell).value;
      const auto has_it = [label](const Neighbour& one) { return one.label == label; };
      if (label != contact.label && std::ranges::any_of(contact.neighbours, has_it)) {
        sharing.give(contact, amount, has_it);
      } else {
        sharing.kept += amount;
      }
    }
    return sharing;
  };
}

/// A file does not say where in a cell its materials meet. But a formula that is 0 at this
/// material's centres, and not at another's, is meant for that other.
ContactRule apportion_by_centres(const CellMeans& means) {
  return [means](const Contact& contact) {
    Sharing sharing{means.mean_in(contact.cell).value};
    const auto is_filled = [&](const Neighbour& one) { return means.at_centre(one.cell) != 0; };
    const auto is_filled_alike = [&](const Neighbour& one) {
      return one.label == contact.label && is_filled(one);
    };
    if (means.at_centre(contact.cell) == 0 && std::ranges::any_of(contact.neighbours, is_filled) &&
        std::ranges::none_of(contact.neighbours, is_filled_alike)) {
      sharing.give(contact, std::exchange(sharing.kept, 0), is_filled);
    }
    return sharing;
  };
}

/// A hot part in cold air must start as hot as the formula says, right up to its surface. So a mean
/// that only blends the values of two materials gives way to the centre's.
ContactRule keep_materials_apart(const CellMeans& means) {
  return [means](const Contact& contact) {
    const double mean = means.mean_in(contact.cell).value;
    const double centre = means.at_centre(contact.cell);
    const auto is_blended_in = [&](const Neighbour& one) {
      return one.label != contact.label &&
             (mean - centre) * (means.at_centre(one.cell) - mean) >= 0;
    };
    return Sharing{std::ranges::any_of(contact.neighbours, is_blended_in) ? centre : mean};
  };
}

/// For a formula that fills whole materials smoothly, the factor that gives the `centres` its
/// integral. The cells' means would pile what the staircase misses onto the surface.
std::optional<double> factor_for_parts(const CellMeans& means, InputField& centres, Image& image,
                                       const std::vector<bool>& empty, double tolerance) {
  constexpr double most_factor = 1.5;
  if (centres.census().min * centres.census().max < 0) {
    return std::nullopt;
  }
  std::vector<formula::Interval> sizes(empty.size(), {HUGE_VAL, 0});
  census_of(centres.volume(), [&](const Block& block, std::span<const double> values) {
    const std::vector<double> labels = image.labels.read(block);
    for (std::size_t cell = 0; cell < values.size(); ++cell) {
      formula::Interval& own = sizes[static_cast<std::size_t>(labels[cell])];
      own = hull(own, {std::abs(values[cell]), std::abs(values[cell])});
    }
  });
  bool confined = false;
  bool alone_and_uniform = true;
  for (std::size_t label = 0; label < sizes.size(); ++label) {
    const auto [least, most] = sizes[label];
    if (most > 0 && (least == 0 || empty[label])) {
      return std::nullopt;
    }
    confined = confined || least == 0;
    alone_and_uniform = alone_and_uniform && (least == 0 ? empty[label] : least >= most);
  }
  if (!confined || formula::find_thin_features({means, MeanQuality::approximate}).missed > 0.02) {
    return std::nullopt;
  }
  if (centres.sampled()) {  // Their sum is not known, but on so fine a grid it is usually right.
    return alone_and_uniform || centres_suffice(means, {tolerance, tolerance, HUGE_VAL})
               ? std::optional(1.0)
               : std::nullopt;
  }
  const formula::Mean whole = mean_over(means.formula(), means.region_of(means.all()), {});
  const double factor = whole.value / centres.census().mean;
  if (!whole.resolved || !(factor < most_factor && factor > 1 / most_factor)) {
    return std::nullopt;
  }
  return alone_and_uniform ? 1 : factor;
}

bool choose_means(const DeckValue& key, bool needed) {
  const bool chosen = key["averaged"].choose(needed ? 1 : 0, 0) != 0;
  if (needed && !chosen) {
    key.warn(
        "the checkpoint took it at the cells' centres, which miss part of it; start afresh to have "
        "it averaged over the cells");
  }
  return chosen;
}

}  // namespace

InputField density_field(const DeckValue& key, const formula::GridFormula& formula,
                         std::optional<Image>& image, const std::vector<bool>& empty,
                         formula::CentreTolerance tolerance) {
  const auto at_centres = [&] {
    return formula_field(key, formula, std::make_unique<ExpressionVolume>(formula));
  };
  const CellMeans means(formula, MeanQuality::conserving);
  if (!choose_means(key, !key.blame([&] { return centres_suffice(means, tolerance); }))) {
    return at_centres();
  }
  if (!image) {
    return formula_field(key, means, means.volume());
  }
  InputField centres = at_centres();
  if (const std::optional<double> factor =
          factor_for_parts(means, centres, *image, empty, tolerance.sum)) {
    const formula::GridFormula scaled(
        Expression(fmt::format("({}) * {}", formula.formula().text(), *factor)), formula.grid());
    return formula_field(key, scaled, std::make_unique<ExpressionVolume>(scaled));
  }
  const auto is_mesh = [](const DeckValue& shape) { return bool{shape["mesh"]}; };
  if (image->regions.empty() && !key.section("image")["file"] &&
      std::ranges::none_of(key.section("shape").list(), is_mesh)) {
    key.warn(
        "there are too many shapes to share it out by material, so some may land beside the part "
        "that it is meant for; join shapes of one material in a 'where', or refine the grid");
  }
  const ContactRule rule =
      image->regions.empty() ? apportion_by_centres(means) : apportion_by_material(means, *image);
  return formula_field(key, means, with_contacts(means, image->labels.volume(), rule));
}

InputField read_level(const DeckValue& key, const Grid& grid, std::optional<Image>& image) {
  constexpr double much = 0.05;
  return key.is_text()
             ? level_field(key, read_grid_formula(key, grid), much, image ? &*image : nullptr)
             : read_field(key, grid);
}

InputField level_field(const DeckValue& key, const formula::GridFormula& formula, double much,
                       Image* image) {
  const Grid& grid = formula.grid();
  InputField centres = formula_field(key, formula, std::make_unique<ExpressionVolume>(formula));
  const Expression departure(
      fmt::format("({}) - ({})", formula.formula().text(), centres.census().mean));
  const CellMeans quick({departure, grid}, MeanQuality::approximate);
  if (!choose_means(key, !is_rough(quick) && !centres_suffice(quick, {much, HUGE_VAL, HUGE_VAL}))) {
    return centres;
  }
  // The departure's means are added to the average, so that it is they that hold the tolerance.
  const CellMeans means({departure, grid}, MeanQuality::conserving);
  const auto restore = [average = centres.census().mean](double value) { return average + value; };
  const auto explain = [](double, const std::string& cell) {
    return "the formula gives NaN at " + cell + "; every value must be a finite number";
  };
  std::unique_ptr<Volume> values =
      image != nullptr ? with_contacts(means, image->labels.volume(), keep_materials_apart(means))
                       : means.volume();
  return formula_field(key, means, mapped(std::move(values), restore, explain));
}

}  // namespace spillway
