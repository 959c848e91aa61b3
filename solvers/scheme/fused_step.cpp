#include "solvers/scheme/fused_step.hpp"

namespace spillway {
namespace {

bool has_plain_faces(const Equation& equation, FieldId field) {
  const FieldSpec& spec = equation.fields()[field];
  return !spec.window && spec.staggered == Triple<bool>{} &&
         std::ranges::none_of(equation.layout_of(field).axes.items, [](const Axis& axis) {
           const bool is_mirrored = axis.ends == Axis::Ends::mirror_beyond;
           return axis.ends == Axis::Ends::mirror_through ||
                  (is_mirrored && (axis.odd_below || axis.odd_above));
         });
}

/// A fused kernel is bound by its instructions, most of which go with its windows.
double effort_of(const Wiring& wiring, Index real_bytes) {
  constexpr double values_per_window = 0.7;  // That memory moves in the same time.
  constexpr double least = 1.15;             // For the halos.
  const int windows = wiring.all_windows(wiring.levels());
  const double values =
      wiring.numbers_moved() + slot_count(wiring.labels()) / static_cast<double>(real_bytes);
  return std::max(least, values_per_window * windows / values);
}

template <class Any, class Byte>
PlaneRing<Any> in_cells(const PlaneRing<Byte>& bytes, Index value_bytes) {
  return {bytes.base, bytes.stride / value_bytes, bytes.first, bytes.slots};
}

}  // namespace

std::optional<Stage> fused_stage(const Equation& equation, const Wiring& wiring,
                                 const std::vector<FieldId>& fields) {
  if (wiring.steps() == 0 ||
      (wiring.labels() != 0 && std::ssize(equation.overview.materials) > most_fused_labels)) {
    return std::nullopt;
  }
  Stage stage{.planes = planes_within(equation.stored.edges()),
              .most_steps = wiring.steps(),
              .stages_replaced = wiring.updates(),
              .effort = effort_of(wiring, value_bytes(equation.grid().precision))};
  for (int slot = 0; slot < wiring.slots(); ++slot) {
    const FieldId field = fields.at(slot);
    const bool is_temporary = equation.fields()[field].lifetime == Lifetime::temporary;
    if (!has_plain_faces(equation, field) || is_temporary == has_slot(wiring.loaded(), slot)) {
      return std::nullopt;
    }
    const Reach reach = Reach::box(wiring.levels());
    if (!is_temporary) {
      stage.reads.push_back({field, has_slot(wiring.labels(), slot) ? reach.of_labels() : reach});
    }
    if (has_slot(wiring.stored(), slot)) {
      stage.writes.push_back(field);
    }
  }
  return stage;
}

FusedFrame fused_frame(const StageCall& call, const Equation& equation, const Wiring& wiring,
                       const std::vector<FieldId>& fields, unsigned watched_faces,
                       bool has_results) {
  FusedFrame frame{sweep_grid_of(equation.stored, watched_faces),
                   equation.layout_of(fields.front()).axes, static_cast<int>(call.planes().begin),
                   static_cast<int>(call.planes().end), static_cast<int>(call.steps().size())};
  for (int slot = 0; slot < wiring.slots(); ++slot) {
    const Index bytes = equation.layout_of(fields[slot]).value_bytes;
    if (has_slot(wiring.loaded(), slot)) {
      frame.values[slot] = in_cells<const void>(call.read<std::byte>(fields[slot]), bytes);
    }
    if (has_results && has_slot(wiring.stored(), slot)) {
      frame.results[slot] = in_cells<void>(call.write<std::byte>(fields[slot]), bytes);
    }
  }
  return frame;
}

}  // namespace spillway
