#include "solvers/heat/parts/pattern_fields.hpp"

#include <fmt/format.h>

namespace spillway::heat {
namespace {

/// Over many steps, these fill the four axes evenly (Roberts' sequence).
formula::Quadruple<double> shifts_of(Index number) {
  constexpr std::array strides{0.8566748838545029, 0.7338918566271260, 0.6287067210378087,
                               0.5385972572236101};
  formula::Quadruple<double> shifts{};
  std::ranges::transform(strides, shifts.begin(), [number](double stride) {
    return std::fmod(0.5 + stride * static_cast<double>(number % (Index{1} << 30) + 1), 1.0);
  });
  return shifts;
}

}  // namespace

PatternFields::PatternFields(Equation& equation, const Settings& settings)
    : equation_(equation), settings_(settings) {
  if (settings.sources.moving) {
    add(equation, settings.sources.moving->pattern.get(), std::nullopt, 0);
  }
  for (int surface = 0; surface < surface_count; ++surface) {
    const int stored = surface < face_count
                           ? 2 * equation.stored.layout.storage_axis(surface / 2) + surface % 2
                           : surface;
    for (int term = 0; term < face_patterns; ++term) {
      if (const Pattern* pattern = settings.faces[surface].patterns()[term]) {
        add(equation, pattern, stored, term);
      }
    }
  }
}

void PatternFields::add(Equation& equation, const Pattern* pattern, std::optional<int> surface,
                        int term) {
  const Layout& layout = equation.stored.layout;
  Window cells{Range{0, layout.nx}, {0, layout.ny}, layout.planes()};
  const bool is_on_grid = surface.value_or(exposed_surface) < face_count;
  if (is_on_grid) {
    Range& across = cells[*surface / 2];
    across = *surface % 2 == 0 ? Range{0, 1} : Range{across.end - 1, across.end};
  }
  const bool outlasts_turn = is_on_grid || settings_.method == Method::rkl;
  const Lifetime lifetime = !pattern->moves()
                                ? Lifetime::state
                                : (outlasts_turn ? Lifetime::carried : Lifetime::temporary);
  const FieldId field =
      equation.add_field({.name = fmt::format("pattern_{}", entries_.size()),
                          .lifetime = lifetime,
                          .shown = Shown::never,
                          .window = is_on_grid ? std::optional(cells) : std::nullopt});
  entries_.push_back({pattern, surface, term, field, cells,
                      equation.tables.add(pattern->instructions()),
                      pattern->moves() ? std::nullopt : std::optional(pattern->cover({0, 1}))});
}

std::size_t PatternFields::moving_count() const {
  return std::ranges::count_if(entries_, [](const Entry& entry) { return !entry.still; });
}

void PatternFields::declare(Stage& stage) const {
  for (const Entry& entry : entries_) {
    if (equation_.fields()[entry.field].lifetime != Lifetime::temporary) {
      stage.reads.push_back({entry.field});
    }
    stage.writes.push_back(entry.field);
  }
}

Window PatternFields::cells_under(const formula::Cover& cover, Step span) const {
  const Grid& grid = equation_.grid();
  Window cells{};
  for (const formula::CoverBox& box : std::span(cover.boxes).first(cover.count)) {
    const formula::Interval time = box.sides[formula::time_axis];
    if (time.width() > 0 && (time.high <= span.start || time.low >= span.start + span.length)) {
      continue;
    }
    for (int axis = 0; axis < 3; ++axis) {
      // A cell may also take what lies in the void beside it.
      const auto cell_below = [&](double position) {
        return static_cast<Index>(std::floor(grid.index_at(axis, position)));
      };
      const Range own =
          Range{cell_below(box.sides[axis].low) - 1, cell_below(box.sides[axis].high) + 3}.clipped(
              {0, grid.shape[axis]});
      cells[axis] = cells[axis].empty() ? own
                                        : Range{std::min(cells[axis].begin, own.begin),
                                                std::max(cells[axis].end, own.end)};
    }
  }
  return equation_.stored.layout.from_user(cells);
}

template <class Real>
void PatternFields::take_means(StageCall& call, const PartsTurn& turn, const formula::Cover* covers,
                               Surroundings<Real>& around) const {
  using Means = PatternMeans<Real>;
  for (const Entry& entry : entries_) {
    const formula::Cover& cover = entry.still ? *entry.still : *covers++;
    const FieldLayout& layout = equation_.layout_of(entry.field);
    const PatternValues<Real> means{call.write<Real>(entry.field), layout.columns > 1 ? 1 : 0,
                                    layout.rows > 1 ? static_cast<int>(layout.pitch) : 0};
    const Window cells = entry.surface ? entry.cells : cells_under(cover, turn.span);
    if (entry.surface) {
      around.patterns[*entry.surface][entry.term] = means;
    } else {
      around.moving = means;
      around.moving_cells = cells;
    }
    Box box = box_of(cells);
    box.planes = around.edges.periodic[2] ? call.planes() : call.planes().clipped(cells[2]);
    if (!turn.opens || (entry.still && turn.span.start > 0) || box.planes.empty() ||
        box.plane_cells() == 0) {
      continue;
    }
    call.launch(Means{box,
                      static_cast<int>(cells[0].begin),
                      !entry.surface ? Means::in_cells
                                     : (*entry.surface < face_count ? Means::on_grid_face
                                                                    : Means::on_exposed_faces),
                      entry.pattern->is_confined(),
                      cover,
                      call.table(entry.program),
                      {turn.span.start, turn.span.start + turn.span.length},
                      shifts_of(turn.number),
                      equation_.grid().origin,
                      equation_.grid().spacing,
                      around.edges,
                      around.media.substances,
                      around.labels,
                      around.areas,
                      means});
  }
}

template void PatternFields::take_means(StageCall&, const PartsTurn&, const formula::Cover*,
                                        Surroundings<float>&) const;
template void PatternFields::take_means(StageCall&, const PartsTurn&, const formula::Cover*,
                                        Surroundings<double>&) const;

}  // namespace spillway::heat
