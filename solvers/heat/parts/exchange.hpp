#pragma once

#include <cstring>

#include "kernels/rows.hpp"
#include "solvers/heat/parts/update.hpp"
#include "solvers/heat/surface_law.hpp"
#include "solvers/sections/surface_areas.hpp"

// The heat that crosses surfaces and contacts, or comes from a moving source or the blood. Mostly
// few cells have any, so these kernels look for them row by row. All sums are per volume of one
// cell.
namespace spillway::heat {

/// The sums of a row. The first are those of the surfaces, with the grid's faces as they are
/// stored.
enum Column : int {
  source_column = surface_count,
  turnover_column,  ///< Of the magnitudes of the others.
  blood_column,     ///< The ledger of a deck with no perfusion lacks it.
  // Only a survey has the rest.
  area_column,
  squares_column,      ///< Of the square of what each cell gains, over its heat capacity.
  imbalance_column,    ///< Of the magnitude of that gain.
  first_solid_column,  ///< What each of the first solids takes in where it is exposed.
};
inline constexpr int ledger_columns = area_column;
inline constexpr int survey_columns = first_solid_column + 8;

/// A Pattern's means, in all cells or in those of one face.
template <class T>
struct PatternValues {
  PlaneRing<T> values;
  int column_stride = 0;
  int row_stride = 0;

  SPILLWAY_PORTABLE T& at(int x, int y, int z) const {
    return values.plane(z)[Index{y} * row_stride + x * column_stride];
  }
};

template <class Real>
struct Blood {
  const double* rates = nullptr;  ///< By label. Null where there is no perfusion.
  PlaneRing<const Real> field;    ///< If there is one, it takes their place.
  double capacity = 0;
  double temperature = 0;  ///< From the reference.
};

/// All that says what one cell takes in from outside its own material.
template <class Real>
struct Surroundings {
  Edges edges;  ///< It watches the faces that heat or cool.
  Triple<double> spacing;
  Triple<double> per_length;
  double reference;
  double absolute_zero;
  Media<Real> media;
  PlaneRing<const Real> temperature;
  PlaneRing<const Label> labels;
  PlaneRing<const Label> areas;  ///< Null if no surface is exposed, and there are no contacts.
  const CountedFaces::Kind* kinds;
  std::array<FaceValues, surface_count> values;
  std::array<std::array<PatternValues<Real>, face_patterns>, surface_count> patterns;
  double moving_factor;
  PatternValues<Real> moving;
  Triple<Range> moving_cells;  ///< It has values in these alone.
  Blood<Real> blood;

  SPILLWAY_PORTABLE int own_plane(int z) const {
    return static_cast<int>(wrap(z, edges.layout.nz));
  }

  /// What is the same for a whole row.
  struct Row {
    int y;
    int z;
    unsigned faces;
    Range moving;
    const Label* areas;
    const Real* temperatures;
    const Label* labels;
    std::array<const Label*, 4> beside;  ///< The labels beyond its last four faces.
  };

  SPILLWAY_PORTABLE Row row(int y, int z) const {
    const Index pitch = edges.layout.pitch;
    const bool moves = moving_cells[1].contains(y) &&
                       moving_cells[2].contains(edges.periodic[2] ? own_plane(z) : z);
    const auto labels_at = [&](int dy, int dz) SPILLWAY_INLINE {
      return labels.plane(edges.fold(2, z + dz)) + edges.fold(1, y + dy) * pitch;
    };
    Row row{y,
            z,
            edges.faces_at(1, y) | edges.faces_at(2, z),
            moves ? moving_cells[0] : Range{0, 0},
            nullptr,
            temperature.plane(z) + y * pitch,
            labels.plane(z) + y * pitch,
            {}};
    if (areas.base != nullptr) {
      row.areas = areas.plane(z) + y * pitch;
      row.beside = {labels_at(-1, 0), labels_at(1, 0), labels_at(0, -1), labels_at(0, 1)};
    }
    return row;
  }

  /// A bit for each of some `cells` that lies in the run from `first`.
  SPILLWAY_PORTABLE static unsigned bits_of(Range cells, int first) {
    const Range own = cells.clipped({first, first + row_run});
    return own.empty() ? 0 : ((1U << own.size()) - 1) << (own.begin - first);
  }

  SPILLWAY_PORTABLE unsigned busy(const Row& row, int first) const {
    const int nx = edges.layout.nx;
    const unsigned all = bits_of({0, nx}, first);
    if (row.faces != 0 || blood.rates != nullptr) {
      return all;
    }
    unsigned bits = bits_of(row.moving, first) | (first == 0 ? edges.watched_faces & 1U : 0) |
                    ((edges.watched_faces & 2U) != 0 ? bits_of({nx - 1, nx}, first) : 0);
    // Rows are padded to four cells.
    SPILLWAY_UNROLL
    for (int word = 0; word < row_run; word += 4) {
      if (row.areas != nullptr && first + word < nx) {
        std::uint32_t four = 0;
        std::memcpy(&four, __builtin_assume_aligned(row.areas + first + word, 4), sizeof(four));
        const std::uint32_t top_bits = (four | ((four & 0x7F7F7F7FU) + 0x7F7F7F7FU)) & 0x80808080U;
        bits |= (top_bits * 0x204081U >> 28) << word;
      }
    }
    return bits & all;
  }

  /// Returns a cell's gain in W/m^3, and adds its parts to the sums.
  template <class Sums>
  SPILLWAY_PORTABLE double gain(const Row& row, int x, Sums& sums) const {
    return gain_at(row, x, row.temperatures[x], sums);
  }

  /// What it draws from its neighbours otherwise.
  SPILLWAY_PORTABLE Real conducted(const Row& row, int x) const {
    return media.conducted(star_at<1>(temperature, edges, x, row.y, row.z),
                           star_at<1>(labels, edges, x, row.y, row.z));
  }

  /// The gain if its temperature were `here`.
  template <class Sums>
  SPILLWAY_PORTABLE double gain_at(const Row& row, int x, Real here, Sums& sums) const {
    const Label own = row.labels[x];
    const int own_area = row.areas != nullptr ? row.areas[x] : 0;
    unsigned exposed = 0;
    unsigned touching = 0;
    if (own_area != 0) {
      SPILLWAY_UNROLL
      for (int face = 0; face < face_count; ++face) {
        const Label other =
            face < 2 ? row.labels[edges.fold(0, x + 2 * face - 1)] : row.beside[face - 2][x];
        const CountedFaces::Kind kind = kinds[own * media.count + other];
        exposed |= (kind == CountedFaces::exposed ? 1U : 0U) << face;
        touching |= (kind == CountedFaces::contact ? 1U : 0U) << face;
      }
    }
    if (media.substances[own].is_void()) {
      return 0;
    }
    double total = 0;
    const auto add = [&](int column, double power) SPILLWAY_INLINE {
      total += power;
      sums[column] += power;
      sums[turnover_column] += magnitude_of(power);
    };
    if (row.moving.contains(x)) {
      add(source_column, moving_factor * moving.at(x, row.y, row.z));
    }
    if (blood.rates != nullptr) {
      const double rate = blood.field.base != nullptr
                              ? blood.field.plane(row.z)[row.y * edges.layout.pitch + x]
                              : blood.rates[own];
      add(blood_column, rate * blood.capacity * (blood.temperature - here));
    }
    const unsigned outer = row.faces | edges.faces_at(0, x);
    for (unsigned faces = outer | exposed | touching; faces != 0; faces &= faces - 1) {
      const int face = lowest_bit(faces);
      const int axis = face / 2;
      if ((touching >> face & 1U) != 0) {
        total += across_contact({x, row.y, row.z}, face, own, here, own_area);
        continue;
      }
      const int surface = (outer >> face & 1U) != 0 ? face : exposed_surface;
      const double area = surface == exposed_surface ? own_area * (1.0 / whole_area) : 1;
      const double power =
          across_surface(values_at(surface, x, row.y, row.z), axis, own, here, area);
      add(surface, power);
      if constexpr (Sums::size == survey_columns) {
        if (surface == exposed_surface) {
          sums[area_column] += area * per_length[axis];
          const int column = first_solid_column + media.substances[own].rank;
          sums[column < survey_columns ? column : first_solid_column] += power;
        }
      }
    }
    return total;
  }

 private:
  SPILLWAY_PORTABLE FaceValues values_at(int surface, int x, int y, int z) const {
    const auto factor = [&](int term) SPILLWAY_INLINE {
      const PatternValues<Real>& pattern = patterns[surface][term];
      return pattern.values.base != nullptr ? double{pattern.at(x, y, z)} : 1;
    };
    const FaceValues& own = values[surface];
    const double film = factor(1);
    const double emissivity = factor(3);
    // Face says why those two weigh the patterns of the ambient.
    const bool is_weighted =
        patterns[surface][0].values.base != nullptr && patterns[surface][1].values.base != nullptr;
    FaceValues found{own.temperature * (is_weighted && film > 0 ? factor(0) / film : factor(0)),
                     portable::max(own.film * film, 0.0), own.flux * factor(2),
                     portable::max(own.emissivity * emissivity, 0.0)};
    if (patterns[surface][4].values.base != nullptr && emissivity > 0) {
      found.warmer_sky =
          portable::sqrt(portable::sqrt(portable::max(factor(4) / emissivity, 0.0))) +
          absolute_zero - found.temperature;
    }
    return found;
  }

  SPILLWAY_PORTABLE double across_surface(const FaceValues& applied, int axis, Label own, Real here,
                                          double area) const {
    if (applied.is_fixed()) {
      const auto outside = static_cast<Real>(applied.temperature - reference);
      return 2 * (double{media.potential(own, axis, outside)} - media.potential(own, axis, here));
    }
    const SurfaceLaw law{2 * spacing[axis] * media.conductivity(own, axis, here), area,
                         absolute_zero};
    return law.inflow(applied, reference + here) * per_length[axis];
  }

  /// Both cells get the same bits, with opposite signs.
  SPILLWAY_PORTABLE double across_contact(Triple<int> cell, int face, Label own, Real here,
                                          int own_area) const {
    const int axis = face / 2;
    cell[axis] = edges.fold(axis, cell[axis] + (face % 2 == 0 ? -1 : 1));
    const Index place = cell[1] * edges.layout.pitch + cell[0];
    const Label other = labels.plane(cell[2])[place];
    const Real there = temperature.plane(cell[2])[place];
    const double area = (own_area + areas.plane(cell[2])[place]) * (0.5 / whole_area);
    const double halves =
        0.5 / media.conductivity(own, axis, here) + 0.5 / media.conductivity(other, axis, there);
    return (double{there} - here) / (halves + media.contact(own, other) * spacing[axis] / area);
  }
};

/// Adds to a turn's move what comes from the surroundings, and keeps account of it.
template <class Real>
struct Exchange {
  static constexpr bool divisible_by_rows = true;
  using Sums = Array<double, ledger_columns>;

  Range planes;
  int columns;
  int rows;
  Surroundings<Real> around;
  CellArrays<Real> cells;
  double gain;
  PlaneRing<double> ledger;  ///< The sums of each row over all time.
  int ledger_width;
  double weight;  ///< The seconds for which this turn counts there.
  /// What the fixed sources add to the last two columns. The first row keeps it.
  std::array<double, 2> fixed_sources;

  struct Row {
    const Exchange& work;
    typename Surroundings<Real>::Row row;

    SPILLWAY_PORTABLE unsigned busy(int first) const { return work.around.busy(row, first); }

    SPILLWAY_PORTABLE void visit(int x, Sums& sums) const {
      const Media<Real>& media = work.around.media;
      const Index place = row.y * work.cells.pitch + x;
      const Label own = row.labels[x];
      const bool accelerates = work.cells.velocity.base != nullptr;
      // These loads need not wait for the gain.
      const Real state = work.cells.state().plane(row.z)[place];
      const Real velocity = accelerates ? work.cells.velocity.plane(row.z)[place] : 0;
      const auto change = static_cast<Real>(work.gain * work.around.gain(row, x, sums) *
                                            media.substances[own].inverse_capacity);
      if (change != 0) {
        work.cells.set(media, own, row.z, place, state + change);
        if (accelerates) {
          work.cells.velocity.plane(row.z)[place] = without_tiny(velocity + change);
        }
      }
    }

    SPILLWAY_PORTABLE void finish(Sums sums) const {
      if (row.y == 0 && work.around.own_plane(row.z) == 0) {
        sums[source_column] += work.fixed_sources[0];
        sums[turnover_column] += work.fixed_sources[1];
      }
      SPILLWAY_UNROLL
      for (int column = 0; column < ledger_columns; ++column) {
        if (sums[column] != 0 && work.ledger.base != nullptr) {
          work.ledger.plane(row.z)[row.y * work.ledger_width + column] +=
              work.weight * sums[column];
        }
      }
    }
  };

  SPILLWAY_PORTABLE Row row(int y, int z) const { return {*this, around.row(y, z)}; }
};

/// Measures the flows of each row as they are now.
template <class Real>
struct Survey {
  static constexpr bool divisible_by_rows = true;
  using Sums = Array<double, survey_columns>;

  Range planes;
  int columns;
  int rows;
  Surroundings<Real> around;
  bool finds_imbalance;  ///< That takes every cell, and the sources.
  FixedSources<Real> sources;
  PlaneRing<double> found;

  struct Row {
    const Survey& work;
    typename Surroundings<Real>::Row row;

    SPILLWAY_PORTABLE unsigned busy(int first) const {
      return work.finds_imbalance ? work.around.bits_of({0, work.columns}, first)
                                  : work.around.busy(row, first);
    }

    SPILLWAY_PORTABLE void visit(int x, Sums& sums) const {
      const Surroundings<Real>& near = work.around;
      const double outside = near.gain(row, x, sums);
      if (!work.finds_imbalance) {
        return;
      }
      const Substance<Real>& substance = near.media.substances[row.labels[x]];
      if (!substance.is_void()) {
        const double source = work.sources.at(row.labels[x], x, row.y, row.z);
        const double net = outside + source + near.conducted(row, x);
        sums[turnover_column] += magnitude_of(source);
        sums[squares_column] += net * net * substance.inverse_capacity;
        sums[imbalance_column] += magnitude_of(net);
      }
    }

    SPILLWAY_PORTABLE void finish(const Sums& sums) const {
      SPILLWAY_UNROLL
      for (int column = 0; column < survey_columns; ++column) {
        work.found.plane(row.z)[row.y * survey_columns + column] = sums[column];
      }
    }
  };

  SPILLWAY_PORTABLE Row row(int y, int z) const { return {*this, around.row(y, z)}; }
};

}  // namespace spillway::heat
