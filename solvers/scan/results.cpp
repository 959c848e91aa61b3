#include "solvers/scan/results.hpp"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "solvers/scan/tensor.hpp"

namespace spillway::scan {
namespace {

using Json = nlohmann::ordered_json;

/// The digits beyond these are the rounding of long sums.
double to_twelve_digits(double value) {
  return std::stod(fmt::format("{:.12g}", value));
}

/// Null where nothing is known.
template <class T>
Json when(bool known, const T& value) {
  return known ? Json(value) : Json();
}

class Results {
 public:
  Results(const Property& property, const Settings& settings, const Sample& sample,
          const Triple<Solved>& solved)
      : property_(property), settings_(settings), sample_(sample), solved_(solved) {
    json_["axis"] = settings.all_axes ? "all" : std::string{axis_names[settings.axes.front()]};
    for (int axis = 0; axis < 3; ++axis) {
      add_along(axis);
    }
    if (settings.has_tensor()) {
      add_tensor();
    }
    add_sample();
  }

  Answer answer() const {
    return {lines_, json_.dump(-1, ' ', false, Json::error_handler_t::replace)};
  }

 private:
  bool is_solved(int axis) const {
    return settings_.solves(axis) && sample_.along[axis].is_measurable();
  }
  bool is_blocked(int axis) const { return is_solved(axis) && !sample_.along[axis].percolates; }
  bool has_converged(int axis) const {
    return is_blocked(axis) || property_.is_found(solved_[axis].check);
  }
  /// A sample that conducts everywhere, and has no solid, does not say which part is pore.
  bool has_pores() const {
    return property_.conductivities.empty() || sample_.pores < sample_.voxels;
  }

  /// The conductivity of straight channels of the same volume, if one phase conducts.
  std::optional<double> channel_conductivity() const {
    std::set<double> phases;
    Index conducting = 0;
    for (std::size_t label = 0; label < property_.conductivities.size(); ++label) {
      if (sample_.counts[label] > 0 && property_.conductivities[label] > 0) {
        phases.insert(property_.conductivities[label]);
        conducting += sample_.counts[label];
      }
    }
    return phases.size() == 1 ? std::optional(*phases.begin() * sample_.fraction(conducting))
                              : std::nullopt;
  }

  void add_along(int axis) {
    const auto set = [&](const std::string& key, const Json& value) {
      if (settings_.all_axes) {
        json_[key].push_back(value);
      } else if (settings_.solves(axis)) {
        json_[key] = value;
      }
    };
    const Check& check = solved_[axis].check;
    const bool checked = check.iteration > 0;
    const std::optional<double> channels = checked ? channel_conductivity() : std::nullopt;
    const double tortuosity = channels ? *channels / check.answer : 0;
    set(property_.key, when(checked || is_blocked(axis), to_twelve_digits(check.answer)));
    if (!property_.conductivities.empty()) {
      set("tortuosity", when(channels.has_value(), to_twelve_digits(tortuosity)));
    }
    set("percolates", when(is_solved(axis), !is_blocked(axis)));
    set("converged", when(is_solved(axis), has_converged(axis)));
    set("iterations", when(is_solved(axis), check.iteration));
    set("flux_imbalance", when(checked, check.imbalance));
    set("connected_porosity",
        when(is_solved(axis) && has_pores(), sample_.fraction(sample_.along[axis].connected)));
    if (is_blocked(axis)) {
      lines_.push_back(fmt::format(
          "along {}: no {} {}, so the {} is 0", axis_names[axis], property_.path,
          settings_.periodic_drive ? "leads through the repeated sample" : "joins the two faces",
          property_.words));
    } else if (checked) {
      lines_.push_back(fmt::format("along {}: {} {:.7g}{}{}{}", axis_names[axis], property_.words,
                                   check.answer, property_.unit,
                                   channels ? fmt::format(", tortuosity {:.7g}", tortuosity) : "",
                                   has_converged(axis) ? "" : " (not converged)"));
    }
  }

  /// Two solves give each entry off the diagonal, and it is their mean.
  void add_tensor() {
    const bool is_whole =
        std::ranges::all_of(settings_.axes, [&](int axis) { return has_converged(axis); });
    Tensor tensor{};
    Json rows = Json::array();
    double asymmetry = 0;
    for (int i = 0; i < 3; ++i) {
      Json& row = rows.emplace_back();
      for (int j = 0; j < 3; ++j) {
        const bool flows = !is_blocked(i) && !is_blocked(j);
        const double one = flows ? solved_[j].column[i] : 0;
        const double other = flows ? solved_[i].column[j] : 0;
        tensor[i][j] = to_twelve_digits(i == j ? solved_[i].check.answer : (one + other) / 2);
        asymmetry = std::max(asymmetry, std::abs(one - other));
        row.push_back(when(settings_.solves(i) && settings_.solves(j), tensor[i][j]));
      }
    }
    const std::vector<Principal> principals = principals_of(tensor, settings_.axes);
    Json values;
    Json directions;
    for (const auto& [value, direction] : principals) {
      values.push_back(to_twelve_digits(value));
      directions.push_back(direction);
      if (is_whole) {
        lines_.push_back(fmt::format("principal {} {:.7g}{} along [{:.4f}]", property_.name, value,
                                     property_.unit, fmt::join(direction, ", ")));
      }
    }
    json_[property_.name + "_tensor"] = when(is_whole, rows);
    json_["principal_values"] = when(is_whole, values);
    json_["principal_axes"] = when(is_whole, directions);
    json_["asymmetry"] = when(is_whole, asymmetry > 0 ? asymmetry / principals.front().value : 0);
  }

  void add_sample() {
    for (std::size_t label = 0; label < settings_.materials.size(); ++label) {
      json_["materials"].push_back(settings_.image.materials[label].name);
      json_["volume_fractions"].push_back(sample_.fraction(sample_.counts[label]));
    }
    const double porosity = sample_.fraction(sample_.pores);
    const double closed = sample_.fraction(sample_.closed);
    const double area = to_twelve_digits(sample_.surface / static_cast<double>(sample_.voxels));
    json_["porosity"] = when(has_pores(), porosity);
    json_["closed_porosity"] = when(has_pores(), closed);
    json_["specific_surface_area"] = when(has_pores(), area);
    if (has_pores()) {
      lines_.push_back(
          fmt::format("porosity {:.5g}, closed porosity {:.3g}, specific surface area {:.4g} {}",
                      porosity, closed, area, settings_.has_size ? "1/m" : "per voxel's side"));
    }
  }

  const Property& property_;
  const Settings& settings_;
  const Sample& sample_;
  const Triple<Solved>& solved_;
  Json json_;
  std::vector<std::string> lines_;
};

}  // namespace

Answer answer_of(const Property& property, const Settings& settings, const Sample& sample,
                 const Triple<Solved>& solved) {
  return Results(property, settings, sample, solved).answer();
}

}  // namespace spillway::scan
