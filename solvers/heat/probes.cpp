#include "solvers/heat/probes.hpp"

#include <bit>

#include <fmt/format.h>

namespace spillway::heat {
namespace {

using Reach = Thermometers::Reach;
using Site = Thermometers::Site;

Reach reach_along(const Settings& settings, int axis, double position) {
  constexpr double rounding = 1e-9;
  const Grid& grid = settings.grid;
  if (!grid.spans(axis)) {
    return {0, 0, 0};
  }
  const Index cells = grid.shape[axis];
  const double place = grid.index_at(axis, position);
  const Index own = std::clamp<Index>(std::llround(place), 0, cells - 1);
  const double offset = place - static_cast<double>(own);
  if (std::abs(offset) < rounding) {
    return {own, own, 0};
  }
  const Index side = offset > 0 ? 1 : -1;
  const double way = std::abs(offset) > 0.5 - rounding ? 1 : 2 * std::abs(offset);
  if (Range{0, cells}.contains(own + side) || settings.periodic()[axis]) {
    return {own, wrap(own + side, cells), way};
  }
  const int face = 2 * axis + (side > 0 ? 1 : 0);
  return settings.faces[face].drives() ? Reach{own, own - side, way, face} : Reach{own, own, 0};
}

Site site_at(const Settings& settings, const Triple<double>& position) {
  return {{reach_along(settings, 0, position[0]), reach_along(settings, 1, position[1]),
           reach_along(settings, 2, position[2])},
          position};
}

/// Moves a position that lies in void onto the nearest surface of matter among its corners, since
/// voxels place a surface only to within half a cell. Returns false if there is none.
bool move_into_matter(Site& site) {
  int nearest = -1;
  double least = HUGE_VAL;
  for (int corner = 0; corner < 8; ++corner) {
    double distance = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const Reach& reach = site.reach[axis];
      const double gap = reach.face < 0 ? 1.001 - reach.way : HUGE_VAL;
      distance += (corner >> axis) % 2 == 1 ? gap * gap : 0;
    }
    if (site.conductivity[corner] > 0 && distance < least) {
      least = distance;
      nearest = corner;
    }
  }
  if (nearest < 0) {
    return false;
  }
  const Site before = site;
  for (int corner = 0; corner < 8; ++corner) {
    site.labels[corner] = before.labels[corner ^ nearest];
    site.conductivity[corner] = before.conductivity[corner ^ nearest];
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (Reach& reach = site.reach[axis]; (nearest >> axis) % 2 == 1) {
      reach = {reach.other, reach.own, 1};
    }
  }
  return true;
}

/// Interpolates among the own cell's centre and the faces, edges and corner at which it meets the
/// others. Each of those has the temperature at which no heat is lost there.
double among_cells(const Site& site, const std::array<double, 8>& weights,
                   const std::array<double, 8>& values) {
  double sum = 0;
  for (int meeting = 0; meeting < 8; ++meeting) {
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double way = site.reach[axis].face < 0 ? site.reach[axis].way : 0;
      weight *= (meeting >> axis) % 2 == 1 ? way : 1 - way;
    }
    double conductivity = 0;
    double pull = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const double own = (corner & ~meeting) == 0 ? weights[corner] : 0;
      conductivity += own;
      pull += own * (values[corner] - values[0]);
    }
    sum += weight * pull / conductivity;
  }
  return values[0] + sum;
}

/// Whether heat flows from one to the other as it does within either.
bool are_alike(const Settings& settings, Label one, Label other) {
  return one == other ||
         (settings.laws[one].is_plain() && settings.laws[other].is_plain() &&
          settings.contact(one, other) == 0 &&
          settings.materials[one].conductivity == settings.materials[other].conductivity);
}

/// Each row of the image is read once.
std::vector<std::array<Label, 8>> corner_labels(Settings& settings, const Positions& positions) {
  const Triple<Index>& shape = settings.grid.shape;
  std::vector<std::pair<Index, Index>> wanted;  // A cell, and the corner that it is.
  for (const Triple<double>& position : positions) {
    const Site site = site_at(settings, position);
    for (int corner = 0; corner < 8; ++corner) {
      const Triple<Index> cell = site.cell(corner);
      wanted.emplace_back((cell[2] * shape[1] + cell[1]) * shape[0] + cell[0], std::ssize(wanted));
    }
  }
  std::ranges::sort(wanted);
  std::vector<std::array<Label, 8>> labels(positions.size());
  std::vector<double> row;
  Index held = -1;
  for (const auto& [cell, corner] : wanted) {
    if (const Index number = cell / shape[0]; std::exchange(held, number) != number) {
      row = settings.image->labels.row_of({0, number % shape[1], number / shape[1]});
    }
    labels[corner / 8][corner % 8] = static_cast<Label>(row[cell % shape[0]]);
  }
  return labels;
}

}  // namespace

Triple<Index> Site::cell(int corner) const {
  const auto along = [&](int axis) {
    return (corner >> axis) % 2 == 1 ? reach[axis].other : reach[axis].own;
  };
  return {along(0), along(1), along(2)};
}

Thermometers::Thermometers(const DeckValue& key, const Positions& positions, Settings& settings,
                           const Clock& clock, ValuesBefore values_before)
    : positions_(positions),
      settings_(settings),
      clock_(clock),
      values_before_(std::move(values_before)) {
  if (settings.image) {
    labels_ = corner_labels(settings, positions);
  }
  std::vector<Index> in_void;
  for (Index receiver = 0; receiver < std::ssize(labels_) && settings.conducts(); ++receiver) {
    if (Site site = site_of(receiver); !move_into_matter(site)) {
      in_void.push_back(receiver);
    }
  }
  if (!in_void.empty()) {
    const Triple<double>& first = positions[in_void.front()];
    key.warn(fmt::format(
        "{} of them, from point {} at [{}, {}, {}] on, lie in void (conductivity 0), which has no "
        "temperature, and record NaN; move them into the part",
        in_void.size(), in_void.front(), first[0], first[1], first[2]));
  }
}

Site Thermometers::site_of(Index receiver) const {
  Site site = site_at(settings_, positions_[receiver]);
  for (int corner = 0; corner < 8; ++corner) {
    site.labels[corner] = labels_.empty() ? 0 : labels_[receiver][corner];
    site.conductivity[corner] = settings_.materials[site.labels[corner]].conductivity;
  }
  return site;
}

std::optional<CellProbe> Thermometers::probe(Index receiver) const {
  Site site = site_of(receiver);
  const bool one_material = std::ranges::all_of(
      site.labels, [&](Label label) { return are_alike(settings_, label, site.labels[0]); });
  const bool inside = std::ranges::count(site.reach, -1, &Reach::face) == 3;
  if (!settings_.conducts() || (site.conductivity[0] > 0 && one_material && inside)) {
    return std::nullopt;
  }
  if (!move_into_matter(site)) {
    return CellProbe{{}, [](std::span<const double>, Index) { return double{NAN}; }};
  }
  // The last axis has the last word, which on a fixed face must be that face's.
  std::ranges::stable_sort(site.axes, {}, [&](int axis) {
    const Reach& reach = site.reach[axis];
    return reach.face >= 0 && settings_.faces[reach.face].is_fixed() ? reach.way : -1;
  });
  CellProbe probe;
  std::array<std::uint8_t, 8> slots{};
  for (int corner = 0; corner < 8; ++corner) {
    slots[corner] = static_cast<std::uint8_t>(std::ranges::find(probe.cells, site.cell(corner)) -
                                              probe.cells.begin());
    if (slots[corner] == probe.cells.size()) {
      probe.cells.push_back(site.cell(corner));
    }
  }
  probe.read = [this, site, slots](std::span<const double> cells, Index step) {
    std::array<double, 8> values{};
    std::ranges::transform(slots, values.begin(), [&](std::uint8_t slot) { return cells[slot]; });
    return read(site, values, step);
  };
  return probe;
}

/// It goes from each cell's centre towards any faces of the grid, then among the cells, and then
/// towards any void.
double Thermometers::read(const Site& site, std::array<double, 8> values, Index step) const {
  for (const int axis : site.axes) {
    const Reach& reach = site.reach[axis];
    for (int corner = 0; corner < 8 && reach.face >= 0; ++corner) {
      const double own = site.conductivity[corner];
      if ((corner >> axis) % 2 == 0 && own > 0) {
        const int inner =
            site.conductivity[corner | 1 << axis] == own ? corner | 1 << axis : corner;
        const double surface =
            at_surface(reach.face, axis, site, corner, values[corner], values[inner], step);
        values[corner] = std::lerp(values[corner], surface, reach.way);
      }
    }
  }
  double value = among_cells(site, weights_at(site, values), values);
  for (int axis = 0; axis < 3 && settings_.faces[exposed_surface].drives(); ++axis) {
    if (site.reach[axis].face < 0 && site.conductivity[1 << axis] == 0) {
      value = std::lerp(value, at_surface(exposed_surface, axis, site, 0, value, value, step),
                        site.reach[axis].way);
    }
  }
  return value;
}

double Thermometers::conductivity_of(int label, int axis, double temperature) const {
  const double typical = settings_.materials[label].conductivity;
  const double own = settings_.laws[label].conductivity[axis].at(temperature);
  return own > 0 && std::isfinite(own) ? own : typical;
}

std::array<double, 8> Thermometers::weights_at(const Site& site,
                                               const std::array<double, 8>& values) const {
  std::array<double, 8> weights = site.conductivity;
  const Label own = site.labels[0];
  for (unsigned corner = 1; corner < 8; ++corner) {
    const Label other = site.labels[corner];
    const double contact = settings_.contact(own, other);
    if (other != own && weights[corner] > 0 &&
        (contact > 0 || !settings_.laws[own].is_plain() || !settings_.laws[other].is_plain())) {
      const unsigned changes = (site.labels[1] != own ? 1U : 0U) |
                               (site.labels[2] != own ? 2U : 0U) |
                               (site.labels[4] != own ? 4U : 0U);
      const int axis = std::countr_zero((corner & changes) != 0 ? corner & changes : corner);
      weights[corner] = weights[0] / conductivity_of(own, axis, values[0]) /
                        (1 / conductivity_of(other, axis, values[corner]) +
                         2 * contact / settings_.grid.spacing[axis]);
    }
  }
  return weights;
}

FaceValues Thermometers::values_on(int surface, const Site& site, Index step) const {
  auto& [held, signals] = latest_[surface];
  if (std::exchange(held, step) != step) {
    signals = values_before_(surface, step);
  }
  const Face& face = settings_.faces[surface];
  FaceValues values = signals;
  if (face.is_fixed()) {
    values.temperature =
        face.temperature->signal.finite_at(clock_.time(step)).value_or(values.temperature);
  }
  for (std::size_t term = 0; term < face_terms.size(); ++term) {
    if (const Drive* drive = face.terms()[term]; drive != nullptr && drive->pattern) {
      values.*face_terms[term] *= drive->pattern->at(site.position, clock_.time(step));
    }
  }
  return values;
}

double Thermometers::at_surface(int surface, int axis, const Site& site, int corner, double own,
                                double inner, Index step) const {
  const FaceValues values = values_on(surface, site, step);
  if (values.is_fixed()) {
    return values.temperature;
  }
  const SurfaceLaw law{
      2 * conductivity_of(site.labels[corner], axis, own) / settings_.grid.spacing[axis], 1,
      settings_.absolute_zero.value_or(0)};
  const double rise = law.rise(values, own);
  // At the start no heat has crossed it, so it has only as much of that as the field slopes.
  return own + (step > 0 ? rise
                         : std::clamp((own - inner) / 2, std::min(rise, 0.0), std::max(rise, 0.0)));
}

}  // namespace spillway::heat
