#include "solvers/maxwell/backward_waves.hpp"

#include <fmt/format.h>

#include "solvers/propagation/layer_choice.hpp"
#include "solvers/propagation/layer_rates.hpp"
#include "solvers/sections/boundary.hpp"

namespace spillway::maxwell {
namespace {

/// A resonance makes it most negative just above itself, and a plasma at low frequencies.
bool can_be_negative(const Medium& medium, const Material& material) {
  Matter matter = material.matter;
  matter.permittivity = medium.image() ? matter.permittivity : medium.least().permittivity;
  return std::ranges::any_of(material.poles, [&](const Pole& pole) {
    const double omega = pole.kind == Pole::drude
                             ? std::max(pole.damping, 1e-3 * std::sqrt(pole.strength))
                             : pole.resonance + std::max(pole.damping / 2, 1e-6 * pole.resonance);
    return medium.permittivity_of(matter, omega / (2 * std::numbers::pi)).real() < 0;
  });
}

/// The values on one of the grid's faces.
class FacePattern {
 public:
  FacePattern(const Domain& domain, int face) : domain_(domain), axis_(face / 2) {}

  void take(const Triple<Index>& cell, double value) {
    for (int side = 0; side < 2; ++side) {
      const int axis = (axis_ + 1 + side) % 3;
      std::vector<double>& beds = beds_[side];
      beds.resize(domain_.grid.shape[axis], NAN);
      double& bed = beds[cell[axis]];
      is_bedded_[side] = is_bedded_[side] && (std::isnan(bed) || bed == value);
      bed = value;
    }
  }

  /// Whether it is uniform, or has two half-spaces, whose one surface guides only forward waves.
  bool is_plain() const {
    return std::ranges::any_of(std::array{0, 1}, [&](int side) {
      const int axis = (axis_ + 1 + side) % 3;
      const bool is_open =
          domain_.faces[2 * axis].thickness > 0 && domain_.faces[2 * axis + 1].thickness > 0;
      std::vector<double> beds = beds_[side];
      return is_bedded_[side] &&
             std::unique(beds.begin(), beds.end()) - beds.begin() <= (is_open ? 2 : 1);
    });
  }

 private:
  const Domain& domain_;
  int axis_;
  /// Along each of the face's own two axes: a value for each cell, and whether those tell all.
  std::array<std::vector<double>, 2> beds_;
  std::array<bool, 2> is_bedded_{true, true};
};

/// Flags each face on which some values are not plain, and include one that `is_negative`.
template <class IsNegative>
void flag_faces(const FieldValues& values, const Domain& domain, const IsNegative& is_negative,
                FaceFlags& flags) {
  const Triple<Index>& shape = domain.grid.shape;
  std::vector<FacePattern> patterns;
  patterns.reserve(face_count);
  for (int face = 0; face < face_count; ++face) {
    patterns.emplace_back(domain, face);
  }
  FaceFlags has_negative{};
  const auto take_row = [&](Index y, Index z, const double* row) {
    for (int face = 0; face < face_count; ++face) {
      const Index end = face % 2 * (shape[face / 2] - 1);
      const bool meets =
          domain.faces[face].thickness > 0 && (face < 2 || (face < 4 ? y : z) == end);
      const Range columns = face < 2 ? Range{end, end + 1} : Range{0, shape[0]};
      for (Index x = columns.begin; meets && x < columns.end; ++x) {
        patterns[face].take({x, y, z}, row[x]);
        has_negative[face] = has_negative[face] || is_negative(row[x]);
      }
    }
  };
  values.key.blame([&] {
    census_of(*values.volume, Portion{}, [&](const Block& block, std::span<const double> cells) {
      for (Index row = 0; row < block.rows(); ++row) {
        take_row(block.y_of(row), block.z_of(row), &cells[row * shape[0]]);
      }
    });
  });
  for (int face = 0; face < face_count; ++face) {
    flags[face] = flags[face] || (has_negative[face] && !patterns[face].is_plain());
  }
}

FaceFlags faces_with_backward_waves(const Settings& settings) {
  const Medium& medium = settings.medium;
  std::vector<bool> negative;
  for (const Material& material : medium.materials()) {
    negative.push_back(can_be_negative(medium, material));
  }
  FaceFlags flags{};
  if (std::ranges::count(negative, true) == 0) {
    return flags;
  }
  if (medium.image()) {
    flag_faces(
        medium.image()->labels.values(), settings.domain,
        [&](double label) { return negative[static_cast<std::size_t>(label)]; }, flags);
  }
  for (std::size_t property = 0; property < properties.size(); ++property) {
    if (const std::optional<FieldValues>& field = medium.field(property)) {
      flag_faces(
          *field, settings.domain, [](double) { return true; }, flags);
    }
  }
  return flags;
}

}  // namespace

FaceFlags fit_layers_to_backward_waves(const DeckValue& boundary, Settings& settings) {
  constexpr double thinnest = 24;
  constexpr double thickest = 64;
  FaceFlags flags = boundary.resumes() ? FaceFlags{} : faces_with_backward_waves(settings);
  bool warned = false;
  for (int face = 0; face < face_count; ++face) {
    // A layer of one wavelength returns about 0.5%, and one of half a wavelength 3%.
    const double wavelength =
        std::ceil(settings.speeds.fastest / settings.sources.longest_period().main /
                  settings.domain.grid.spacing[face / 2]);
    const DeckValue table = boundary[face_names[face]];
    const double chosen =
        table["damped"].choose(flags[face] ? std::clamp(wavelength, thinnest, thickest) : 0, 0);
    flags[face] = chosen > 0;
    const DeckValue key = thickness_key(boundary, face);
    Index& thickness = settings.domain.faces[face].thickness;
    if (flags[face] && !key) {
      thickness = static_cast<Index>(chosen);
      table.note(
          fmt::format("its layer is {} cells thick, since it must damp the poles in it", chosen));
    }
    if (flags[face] && 1.5 * static_cast<double>(thickness) < wavelength &&
        !std::exchange(warned, true)) {
      key.warn(fmt::format(
          "a film, gap or wire of negative permittivity runs into the layer at {}, which must damp "
          "it to stay stable, and so may return several percent of its waves; end it inside the "
          "grid, or give such layers a thickness of {}",
          face_names[face], std::min<double>(wavelength, thickest_layer)));
    }
  }
  return flags;
}

std::vector<double> retention_along(int axis, Index cells, const FaceFlags& faces,
                                    const Scene& scene, double dt) {
  constexpr double part_of_damping = 0.4;  // Films and gaps with no loss were stable from 0.3.
  const Domain& domain = scene.domain;
  std::vector<double> retention(cells, 1);
  for (Index cell = 0; cell < cells; ++cell) {
    // A cell's values lie at its low side and its middle, and the deeper place counts.
    const auto place = static_cast<double>(cell - domain.margin()[axis]);
    const int face = 2 * axis + (place < 0 ? 0 : 1);
    const double beyond = std::max(-place, place + 0.5 - domain.grid.intervals(axis));
    if (faces[face] && beyond > 0) {
      const double depth = beyond / static_cast<double>(domain.faces[face].thickness);
      retention[cell] = std::exp(-part_of_damping * LayerRates(scene, face, dt).damping(depth));
    }
  }
  return retention;
}

}  // namespace spillway::maxwell
