#include "solvers/heat/parts/outlets.hpp"

#include <mutex>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solvers/relaxation/sample.hpp"

namespace spillway::heat {
namespace {

constexpr const char* outlet_cure =
    "give a face, or boundary.exposed, a fixed temperature, a coefficient or an emissivity";

template <class T>
std::vector<T> copy_of(FieldStore& store, FieldId field, Range planes, Index stride) {
  std::vector<T> values;
  store.inspect<T>(field, planes, [&](Range part, const T* first) {
    values.insert(values.end(), first, first + part.size() * stride);
  });
  return values;
}

/// Whether each cell of some planes has a source that stays in place.
std::vector<bool> heated_cells(const Settings& settings, const Equation& equation,
                               FieldStore& store, Range planes) {
  const Index stride = equation.stored.layout.plane_stride();
  std::vector by_label(settings.materials.size(),
                       !equation.model.source && settings.sources.has_field());
  for (const Sources::Own& own : settings.sources.own) {
    by_label[own.label] = by_label[own.label] || !own.density.is_zero();
  }
  std::vector<bool> heated;
  for (const Label label : copy_of<Label>(store, *equation.model.labels, planes, stride)) {
    heated.push_back(by_label[label]);
  }
  if (equation.model.source) {
    with_real(equation.grid().precision, [&]<class Real>(Real) {
      // The far tail of a spot heats nothing.
      const double faint = 1e-12 * std::max(settings.sources.field.extremes().max,
                                            -settings.sources.field.extremes().min);
      const std::vector<Real> field = copy_of<Real>(store, *equation.model.source, planes, stride);
      for (std::size_t cell = 0; cell < field.size(); ++cell) {
        heated[cell] = heated[cell] || std::abs(field[cell]) > faint;
      }
    });
  }
  return heated;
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

void check_pieces(const DeckValue& deck, const Settings& settings, const Equation& equation,
                  FieldStore& store) {
  const Face& exposed = settings.faces[exposed_surface];
  if (!settings.has_void() || exposed.is_outlet() || settings.perfusion) {
    return;
  }
  const Layout& layout = equation.stored.layout;
  unsigned outlets = 0;
  for (int face = 0; face < face_count; ++face) {
    outlets |= (settings.faces[layout.user_face(face)].is_outlet() ? 1U : 0U) << face;
  }
  std::vector<double> conductivities(settings.materials.size());
  std::ranges::transform(settings.materials, conductivities.begin(), &Material::conductivity);
  relaxation::Sample sample({{0, equation.stored.edges(settings.driven_faces(layout))}},
                            conductivities, store, *equation.model.labels);
  constexpr Index nowhere = std::numeric_limits<Index>::max();
  Index first = nowhere;  // Of the heated cells that are cut off.
  bool any_outlet = false;
  std::mutex mutex;
  sample.trace(store, 0, [&](Range planes, const relaxation::Sample::VisitRuns& runs) {
    const std::vector<bool> heated = heated_cells(settings, equation, store, planes);
    runs(planes, [&](Index z, Range cells, unsigned faces) {
      const auto plane = heated.begin() + (z - planes.begin) * layout.plane_stride();
      const bool has_outlet = (faces & outlets) != 0;
      const bool is_trapped =
          !has_outlet && (faces != 0 || exposed.drives() ||
                          std::count(plane + cells.begin, plane + cells.end, true) > 0);
      const std::lock_guard lock(mutex);
      any_outlet = any_outlet || has_outlet;
      first = is_trapped ? std::min(first, z * layout.plane_stride() + cells.begin) : first;
    });
  });
  if (store.ranks().most(any_outlet ? 1 : 0) == 0) {
    deck["heat"]["steady"].refuse(
        fmt::format("there is no steady state, since heat has no way to leave: the faces that "
                    "could take it touch only void; {}",
                    outlet_cure));
  }
  if (first = store.ranks().least(first); first != nowhere) {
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
