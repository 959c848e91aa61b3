#include "solvers/conduction/results.hpp"

#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace spillway::conduction {

// This name is part of the checkpoint's format.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, axes)

namespace {

using Json = nlohmann::ordered_json;

/// The digits beyond these are the rounding of long sums.
double to_twelve_digits(double value) {
  return std::stod(fmt::format("{:.12g}", value));
}

double fraction_of(const Settings& settings, Index voxels) {
  return static_cast<double>(voxels) / static_cast<double>(settings.stored.cells());
}

/// The conductivity of straight channels of the same volume, if one phase conducts.
std::optional<double> channel_conductivity(const Settings& settings, const Sample& sample) {
  std::set<double> phases;
  Index voxels = 0;
  for (std::size_t label = 0; label < sample.counts().size(); ++label) {
    if (sample.counts()[label] > 0 && settings.conductivities[label] > 0) {
      phases.insert(settings.conductivities[label]);
      voxels += sample.counts()[label];
    }
  }
  return phases.size() == 1 ? std::optional(*phases.begin() * fraction_of(settings, voxels))
                            : std::nullopt;
}

/// Null where nothing is known.
Json answer_along(int axis, const Settings& settings, const Sample& sample,
                  const Progress& progress) {
  const Check& check = progress.axes[axis].latest;
  const bool solved = std::ranges::count(settings.axes, axis) > 0;
  const bool blocked = solved && !sample.percolates(axis);
  const bool checked = check.iteration > 0;
  const std::optional<double> channels = channel_conductivity(settings, sample);
  const auto when = [](bool known, auto value) { return known ? Json(value) : Json(); };
  return {{"effective_conductivity", when(checked || blocked, to_twelve_digits(check.answer))},
          {"tortuosity",
           checked && channels ? Json(to_twelve_digits(*channels / check.answer)) : Json()},
          {"percolates", when(solved, !blocked)},
          {"converged", when(solved, blocked || progress.axes[axis].meets(settings.tolerance))},
          {"iterations", when(solved, check.iteration)},
          {"flux_imbalance", when(checked, check.imbalance)}};
}

std::string result_json(const Settings& settings, const Sample& sample, const Progress& progress) {
  Json result{{"axis", settings.all_axes ? "all" : std::string{axis_names[settings.axes.front()]}}};
  if (settings.all_axes) {
    for (int axis = 0; axis < 3; ++axis) {
      const Json answer = answer_along(axis, settings, sample, progress);
      for (const auto& entry : answer.items()) {
        result[entry.key()].push_back(entry.value());
      }
    }
  } else {
    result.update(answer_along(settings.axes.front(), settings, sample, progress));
  }
  for (const MaterialFraction& material : settings.image.materials) {
    result["materials"].push_back(material.name);
  }
  for (const Index count : sample.counts()) {
    result["volume_fractions"].push_back(fraction_of(settings, count));
  }
  return result.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::vector<std::string> result_lines(const Settings& settings, const Sample& sample,
                                      const Progress& progress) {
  std::vector<std::string> lines;
  for (const int axis : settings.axes) {
    const Json answer = answer_along(axis, settings, sample, progress);
    if (!sample.percolates(axis)) {
      lines.push_back(fmt::format(
          "along {}: no conducting path joins the two faces, so the effective conductivity is 0",
          axis_names[axis]));
    } else if (answer["iterations"] > 0) {
      const Json& tortuosity = answer["tortuosity"];
      lines.push_back(fmt::format(
          "along {}: effective conductivity {:.7g}{}{}", axis_names[axis],
          answer["effective_conductivity"].get<double>(),
          tortuosity.is_null() ? "" : fmt::format(", tortuosity {:.7g}", tortuosity.get<double>()),
          answer["converged"] == true ? "" : " (not converged)"));
    }
  }
  return lines;
}

}  // namespace

std::string Progress::text() const {
  return nlohmann::json(*this).dump(1);
}

Progress Progress::from_text(const std::string& text) {
  return nlohmann::json::parse(text).get<Progress>();
}

Answer answer_of(const Settings& settings, const Sample& sample, const Progress& progress) {
  return {result_lines(settings, sample, progress), result_json(settings, sample, progress)};
}

}  // namespace spillway::conduction
