#include "solvers/wave/mixed_fields.hpp"

#include <fmt/format.h>

#include "io/formula/cell_means.hpp"

namespace spillway::wave {
namespace {

using Volumes = std::vector<std::shared_ptr<Volume>>;
using Values = std::span<const double>;

// What adds up, in this order: compressibility, density, and a measure of the loss that goes as the
// compressibility's imaginary part.

Volumes means_of_formulas(const MixedFields& fields, const Grid& grid) {
  const std::string& density = fields.density.formula();
  const std::string& velocity = fields.velocity.formula();
  const std::string soft = fmt::format("1 / (({}) * ({})^2)", density, velocity);
  const std::string lossy =
      fields.is_quality
          ? fmt::format("{} / ({})", soft, fields.loss.formula())
          : fmt::format("({}) / (({}) * ({}))", fields.loss.formula(), density, velocity);
  Volumes means;
  for (const std::string& text : {soft, density, lossy}) {
    means.push_back(
        formula::CellMeans({Expression(text), grid}, formula::MeanQuality::approximate).volume());
  }
  return means;
}

Volumes means_of_samples(const MixedFields& fields, const Grid& fine, const Grid& grid) {
  const VolumeSet samples(
      {fields.velocity.on(fine), fields.density.on(fine), fields.loss.on(fine)});
  const auto mean_of = [&](auto value) { return means_over_cells(samples, fine, grid, value); };
  return {mean_of([](Values own) { return 1 / (own[1] * own[0] * own[0]); }),
          mean_of([](Values own) { return own[1]; }),
          mean_of([is_quality = fields.is_quality](Values own) {
            return (is_quality ? 1 / (own[2] * own[0]) : own[2]) / (own[1] * own[0]);
          })};
}

}  // namespace

Fluid mixture_of(const std::vector<Fluid>& fluids, std::span<const double> parts) {
  double whole = 0;
  double density = 0;
  double soft = 0;
  double lossy = 0;
  double powers = 0;
  double frequency = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    frequency = frequency == 0 && parts[i] > 0 && fluids[i].law.loss > 0 ? fluids[i].law.frequency
                                                                         : frequency;
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const PowerLaw law = frequency > 0 ? fluids[i].law.at(frequency) : fluids[i].law;
    const double own = parts[i] / (fluids[i].density * law.velocity * law.velocity);
    whole += parts[i];
    density += parts[i] * fluids[i].density;
    soft += own;
    lossy += own * law.loss;
    powers += own * law.loss * law.power;
  }
  return {
      {whole / std::sqrt(density * soft), lossy / soft, lossy > 0 ? powers / lossy : 1, frequency},
      density / whole};
}

void mix_fields(const MixedFields& fields, const Grid& grid, Volumes& inputs) {
  const std::array all{&fields.velocity, &fields.density, &fields.loss};
  if (!fields.density.varies() || fields.density.is_smooth() ||
      std::ranges::none_of(all, &Property::is_averaged)) {
    return;
  }
  const Grid fine = finest_grid(grid, all);
  const bool are_formulas =
      std::ranges::none_of(all, [](const Property* one) { return one->formula().empty(); });
  if (!are_formulas && fine.spacing == grid.spacing) {
    return;
  }
  const Volumes means =
      are_formulas ? means_of_formulas(fields, grid) : means_of_samples(fields, fine, grid);
  inputs[0] = combined(VolumeSet({means[0], means[1]}),
                       [](Values own) { return 1 / std::sqrt(own[0] * own[1]); });
  inputs[1] = means[1];
  if (!fields.loss.is_smooth()) {
    inputs[2] = combined(VolumeSet(means), [is_quality = fields.is_quality](Values own) {
      return is_quality ? own[0] / own[2] : own[2] * std::sqrt(own[1] / own[0]);
    });
  }
}

}  // namespace spillway::wave
