#include "solvers/heat/parts/outlets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solvers/multigrid/clusters.hpp"

namespace spillway::heat {
namespace {

constexpr Index nowhere = std::numeric_limits<Index>::max();
constexpr const char* outlet_cure =
    "give a face, or boundary.exposed, a fixed temperature, a coefficient or an emissivity";

/// The first stored cell in the `wanted` aggregates that is `heated(value)` by a field, as its
/// offset in the whole array.
template <class T, class Wanted, class Heated>
Index first_heated(const multigrid::Aggregates& aggregates, const Layout& layout, FieldStore& store,
                   FieldId field, const Wanted& wanted, const Heated& heated) {
  std::vector firsts(layout.nz, nowhere);
  read_on_lead(
      store, field, layout.plane_stride() * Index{sizeof(T)}, [&](Range planes, auto data) {
        parallel_for(planes.size(), planes.size() * layout.plane_cells(), [&](Index plane) {
          const Index z = planes.begin + plane;
          const auto* values = reinterpret_cast<const T*>(data.first + plane * data.stride);
          aggregates.for_each_voxel(z, wanted, [&](Index number, int x, int y) {
            if (const Index cell = y * layout.pitch + x; heated(number, values[cell])) {
              firsts[z] = std::min(firsts[z], z * layout.plane_stride() + cell);
            }
          });
        });
      });
  return store.ranks().least(std::ranges::min(firsts));
}

/// The first cell that takes heat from a face or a source that stays in place, and has no outlet.
Index first_trapped(const Settings& settings, const Equation& equation,
                    const multigrid::Aggregates& aggregates, const multigrid::Clusters& clusters,
                    unsigned outlets, FieldStore& store) {
  const Layout& layout = equation.stored.layout;
  const auto is_cut_off = [&](Index number) {
    return (clusters.reaches(number).faces & outlets) == 0;
  };
  std::vector by_label(settings.materials.size(),
                       settings.faces[exposed_surface].drives() ||
                           (!equation.model.source && settings.sources.has_field()));
  for (const Sources::Own& own : settings.sources.own) {
    by_label[own.label] = by_label[own.label] || !own.density.is_zero();
  }
  Index first = first_heated<Label>(
      aggregates, layout, store, *equation.model.labels, is_cut_off,
      [&, driven = settings.driven_faces(layout)](Index number, Label label) {
        return by_label[label] || (clusters.reaches(number).faces & driven) != 0;
      });
  if (equation.model.source) {
    with_real(equation.grid().precision, [&]<class Real>(Real) {
      // The far tail of a spot heats nothing.
      const double faint = 1e-12 * std::max(settings.sources.field.extremes().max,
                                            -settings.sources.field.extremes().min);
      const auto is_felt = [faint](Index, Real density) { return std::abs(density) > faint; };
      first = std::min(first, first_heated<Real>(aggregates, layout, store, *equation.model.source,
                                                 is_cut_off, is_felt));
    });
  }
  return first;
}

}  // namespace

void check_outlets(const DeckValue& deck, const Settings& settings) {
  const auto is_open = [&](int surface) {
    const Face& face = settings.faces[surface];
    const auto is_on = [](const std::optional<Drive>& term) {
      return term && term->range(0).high > 0;
    };
    const auto reaches_it = [&](const MaterialLaws& laws) {
      return surface == exposed_surface ? laws.conducts()
                                        : laws.conductivity[surface / 2].varies() ||
                                              laws.conductivity[surface / 2].at(0) > 0;
    };
    return (face.is_fixed() || is_on(face.film) || is_on(face.emissivity)) &&
           std::ranges::any_of(settings.laws, reaches_it);
  };
  bool any_open = settings.perfusion.has_value();
  for (int surface = 0; surface < surface_count; ++surface) {
    any_open = any_open || is_open(surface);
  }
  if (!any_open) {
    deck["heat"]["steady"].refuse(
        fmt::format("there is no steady state, since heat has no way to leave; {}", outlet_cure));
  }
}

bool may_have_trapped_pieces(const Settings& settings) {
  return settings.has_void() && !settings.faces[exposed_surface].is_outlet() && !settings.perfusion;
}

void check_pieces(const DeckValue& deck, const Settings& settings, const Equation& equation,
                  const multigrid::Aggregates& aggregates, FieldStore& store) {
  const Layout& layout = equation.stored.layout;
  unsigned outlets = 0;
  for (int face = 0; face < face_count; ++face) {
    outlets |= (settings.faces[layout.user_face(face)].is_outlet() ? 1U : 0U) << face;
  }
  const multigrid::Clusters clusters(aggregates, aggregates.periodic());
  bool any_outlet = false;
  for (Index number = 0; number < aggregates.size(); ++number) {
    any_outlet = any_outlet || (clusters.reaches(number).faces & outlets) != 0;
  }
  if (!store.ranks().lead_says(any_outlet)) {
    deck["heat"]["steady"].refuse(
        fmt::format("there is no steady state, since heat has no way to leave: the faces that "
                    "could take it touch only void; {}",
                    outlet_cure));
  }
  if (const Index first = first_trapped(settings, equation, aggregates, clusters, outlets, store);
      first != nowhere) {
    const Triple<Index> cell{first % layout.pitch, first / layout.pitch % layout.ny,
                             first / layout.plane_stride()};
    Triple<double> place{};
    for (int axis = 0; axis < 3; ++axis) {
      place[axis] = equation.grid().centre(axis, cell[layout.storage_axis(axis)]);
    }
    deck["heat"]["steady"].refuse(
        fmt::format("there is no steady state, since the piece at [{:.6g}] m is heated, and void "
                    "leaves its heat no way to leave; join it to the rest, or {}",
                    fmt::join(place, ", "), outlet_cure));
  }
}

}  // namespace spillway::heat
