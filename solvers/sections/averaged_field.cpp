#include "solvers/sections/averaged_field.hpp"

#include <fmt/core.h>

#include "io/field/mapped_volume.hpp"
#include "io/formula/texture.hpp"
#include "solvers/sections/contact_volume.hpp"

namespace spillway {
namespace {

using formula::CellMeans;
using formula::MeanQuality;
using Neighbour = Contact::Neighbour;

/// The image's formula says how much of a cell's mean lies in each material.
ContactRule share_by_material(const CellMeans& means, const Image& image) {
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
ContactRule share_by_centres(const CellMeans& means) {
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

Field read_density(const DeckValue& key, const Grid& grid, std::optional<Image>& image,
                   formula::CentreTolerance tolerance) {
  if (!key.is_text()) {
    return read_field(key, grid);
  }
  const CellMeans means(read_grid_formula(key, grid), MeanQuality::conserving);
  if (!choose_means(key, !key.blame([&] { return centres_suffice(means, tolerance); }))) {
    return read_field(key, grid);
  }
  if (!image) {
    return formula_field(key, means, means.volume());
  }
  const ContactRule rule =
      image->regions.empty() ? share_by_centres(means) : share_by_material(means, *image);
  return formula_field(key, means, with_contacts(means, image->labels.volume(), rule));
}

Field read_level(const DeckValue& key, const Grid& grid, std::optional<Image>& image) {
  constexpr double much = 0.05;
  Field centres = read_field(key, grid);
  if (!key.is_text()) {
    return centres;
  }
  const Expression departure(fmt::format("({}) - ({})", key.text(), centres.survey().mean));
  const CellMeans quick({departure, grid}, MeanQuality::approximate);
  if (!choose_means(key, !is_rough(quick) && !centres_suffice(quick, {much, HUGE_VAL, HUGE_VAL}))) {
    return centres;
  }
  // The departure's means are added to the average, so that it is they that hold the tolerance.
  const CellMeans means({departure, grid}, MeanQuality::conserving);
  const auto restore = [average = centres.survey().mean](double value) { return average + value; };
  const auto explain = [](double, const std::string& cell) {
    return "the formula gives NaN at " + cell + "; every value must be a finite number";
  };
  // A hot part in cold air must start as hot as the formula says, right up to its surface.
  const auto at_centre = [means](const Contact& contact) {
    return Sharing{means.at_centre(contact.cell)};
  };
  std::unique_ptr<Volume> values =
      image ? with_contacts(means, image->labels.volume(), at_centre) : means.volume();
  return formula_field(key, means, mapped(std::move(values), restore, explain));
}

}  // namespace spillway
