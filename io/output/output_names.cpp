#include "io/output/output_names.hpp"

#include <charconv>

#include <fmt/format.h>

#include "io/output/pending_file.hpp"

namespace spillway::output_names {
namespace {

Index number_after(const std::string& name, std::size_t place) {
  Index number = 0;
  std::from_chars(name.data() + (place + 1), name.data() + name.size(), number);
  return number;
}

}  // namespace

std::string gather_segy(std::string_view field) {
  return fmt::format("gather{}{}.sgy", field.empty() ? "" : "_", field);
}

std::string final_along(int axis) {
  return fmt::format("final_{}.h5", axis_names[axis]);
}

std::string snapshot(Index step) {
  return fmt::format("fields_{:06}.h5", step);
}

std::string checkpoint(Index step) {
  return fmt::format("checkpoint_{:06}.h5", step);
}

std::optional<Index> step_in(const std::string& name, Numbered kind) {
  const Index step = number_after(name, name.find('_'));
  return step >= 0 && kind(step) == name ? std::optional(step) : std::nullopt;
}

std::optional<Index> step_in(const std::string& name) {
  const std::optional<Index> step = step_in(name, snapshot);
  return step ? step : step_in(name, checkpoint);
}

std::string partial_sum(Range shots) {
  return fmt::format("sum_{:06}_{:06}.h5", shots.begin, shots.end);
}

std::optional<Range> shots_in(const std::string& name) {
  const Range shots{number_after(name, name.find('_')), number_after(name, name.rfind('_'))};
  return shots.begin >= 0 && partial_sum(shots) == name ? std::optional(shots) : std::nullopt;
}

std::string survey_part(Index number) {
  return fmt::format("part_{}", number);
}

std::optional<Index> part_in(const std::string& name) {
  return step_in(name, survey_part);
}

std::string description_of(const std::string& name) {
  return std::filesystem::path(name).replace_extension(".xdmf").string();
}

bool is_always_written(const std::string& name) {
  return name == history || name == preview || name == summary || name == previous;
}

bool is_known(const std::string& whole_or_pending) {
  const std::string name = final_name_of(whole_or_pending);
  const std::array plain{
      series,        receivers, gather_picture,     history,       preview,     summary,
      peak_picture,  model,     statistics_picture, planned_model, probe_table, probe_picture,
      model_sections};
  const std::array<std::string, 7> described{final_field,   gradient,       peak_field,
                                             statistics,    final_along(0), final_along(1),
                                             final_along(2)};
  return step_in(name) || shots_in(name) || std::ranges::count(plain, name) > 0 ||
         name == gather_segy() ||
         std::ranges::any_of(gather_fields,
                             [&](auto field) { return name == gather_segy(field); }) ||
         std::ranges::any_of(described, [&](const std::string& field) {
           return name == field || name == description_of(field);
         });
}

}  // namespace spillway::output_names
