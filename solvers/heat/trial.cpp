#include "solvers/heat/trial.hpp"

#include <numeric>

#include "solvers/cells.hpp"
#include "solvers/heat/voids.hpp"
#include "solvers/sections/patch.hpp"

namespace spillway::heat {
namespace {

using Values = std::vector<double>;

double dot(const Values& a, const Values& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The change in temperature on a patch. Cells where it cuts the grid are held at no change, so
/// the others' comes out too small.
class Trial {
 public:
  Trial(Settings& settings, const Patch& patch)
      : settings_(settings),
        initial_(patch.read(settings.initial)),
        source_(patch.read(settings.sources.field)),
        change_(patch.cells()),
        capacity_(patch.cells()) {
    const Values labels = settings.image ? patch.read(settings.image->labels) : change_;
    for (Index cell = 0; cell < patch.cells(); ++cell) {
      const auto label = static_cast<std::size_t>(labels[cell]);
      capacity_[cell] = settings.is_void(label) ? 0 : settings.materials[label].heat_capacity;
      for (int face = 0; face < face_count; ++face) {
        connect(patch, labels, cell, face);
      }
    }
  }

  /// A backward Euler step. Returns the largest change so far.
  double advance(Step step) {
    Values own(change_.size());  // Each cell's conductance to all but its neighbours.
    Values power(change_.size());
    const double history = settings_.sources.history.rough_mean(step);
    for (std::size_t cell = 0; cell < own.size(); ++cell) {
      own[cell] = capacity_[cell] / step.length;
      power[cell] = history * source_[cell];
    }
    for (int face = 0; face < face_count; ++face) {
      add_face(face, step, own, power);
    }
    for (const Link& link : links_) {
      const double flow = link.conductance * ((initial_[link.to] - initial_[link.from]) +
                                              (change_[link.to] - change_[link.from]));
      power[link.from] += flow;
      power[link.to] -= flow;
    }
    solve(own, std::move(power));
    return std::abs(std::ranges::max(change_, {}, [](double value) { return std::abs(value); }));
  }

 private:
  struct Link {
    Index from;
    Index to;
    double conductance;  ///< Per volume.
  };

  void connect(const Patch& patch, const Values& labels, Index cell, int face) {
    const int axis = face / 2;
    const Grid& grid = settings_.grid;
    const auto conductivity = [&](Index at) {
      return settings_.materials[static_cast<std::size_t>(labels[at])].conductivity;
    };
    const Range side = patch.sides()[axis];
    const Index place = patch.place(cell, axis);
    const Index next = place + (face % 2 == 0 ? -1 : 1);
    const Index neighbour = settings_.periodic()[axis] ? wrap(next, grid.shape[axis]) : next;
    if (!Range{0, grid.shape[axis]}.contains(neighbour)) {
      on_faces_[face].emplace_back(cell, conductivity(cell));
    } else if (!side.contains(neighbour)) {
      capacity_[cell] = 0;
    } else if (face % 2 == 1) {
      const Index other = cell + (neighbour - place) * patch.stride(axis);
      links_.push_back({cell, other,
                        face_conductivity(conductivity(cell), conductivity(other)) /
                            (grid.spacing[axis] * grid.spacing[axis])});
    }
  }

  void add_face(int number, Step step, Values& own, Values& power) const {
    const Face& face = settings_.faces[number];
    const double h = settings_.grid.spacing[number / 2];
    const double flux = face.flux ? face.flux->signal.rough_mean(step) : 0;
    const double film = face.film ? face.film->signal.rough_mean(step) : HUGE_VAL;
    const double temperature = face.temperature ? face.temperature->signal.rough_mean(step) : 0;
    for (const auto& [cell, conductivity] : on_faces_[number]) {
      const double gain = face.temperature ? 1 / (h / (2 * conductivity) + 1 / film) / h : 0;
      own[cell] += gain;
      power[cell] += flux / h + gain * (temperature - initial_[cell] - change_[cell]);
    }
  }

  /// Adds to the change what removes the `residual` power, by conjugate gradients.
  void solve(const Values& own, Values residual) {
    constexpr int most_iterations = 50;
    const std::size_t cells = own.size();
    Values scale = own;
    for (const Link& link : links_) {
      scale[link.from] += link.conductance;
      scale[link.to] += link.conductance;
    }
    for (std::size_t cell = 0; cell < cells; ++cell) {
      scale[cell] = capacity_[cell] > 0 ? 1 / scale[cell] : 0;
    }
    Values direction(cells);
    Values scaled(cells);
    Values image(cells);
    double first = 0;
    double before = HUGE_VAL;
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
      std::ranges::transform(residual, scale, scaled.begin(), std::multiplies());
      const double size = dot(residual, scaled);
      first = iteration == 0 ? size : first;
      if (!(size > 1e-6 * first)) {
        return;
      }
      for (std::size_t cell = 0; cell < cells; ++cell) {
        direction[cell] = scaled[cell] + size / before * direction[cell];
        image[cell] = own[cell] * direction[cell];
      }
      for (const Link& link : links_) {
        const double flow = link.conductance * (direction[link.from] - direction[link.to]);
        image[link.from] += flow;
        image[link.to] -= flow;
      }
      const double length = size / dot(direction, image);
      for (std::size_t cell = 0; cell < cells; ++cell) {
        change_[cell] += length * direction[cell];
        residual[cell] -= length * image[cell];
      }
      before = size;
    }
  }

  const Settings& settings_;
  Values initial_;
  Values source_;
  Values change_;
  Values capacity_;  ///< 0 in a cell that is held.
  std::vector<Link> links_;
  /// Cells, with their conductivities.
  std::array<std::vector<std::pair<Index, double>>, face_count> on_faces_;
};

/// The middle of a face, or some matter on it.
Triple<Index> place_on_face(Settings& settings, int face) {
  const Triple<Index>& shape = settings.grid.shape;
  Triple<Index> middle{shape[0] / 2, shape[1] / 2, shape[2] / 2};
  middle[face / 2] = face % 2 == 0 ? 0 : shape[face / 2] - 1;
  return settings.has_void() ? matter_on_face(settings, face).value_or(middle) : middle;
}

/// Each is found only if it is needed, since that may take reading.
std::vector<std::function<Triple<Index>()>> likely_places(Settings& settings) {
  std::vector<std::function<Triple<Index>()>> places;
  for (const InputField* field : {&settings.sources.field, &settings.initial}) {
    places.emplace_back([field] { return field->extremes().highest; });
    places.emplace_back([field] { return field->extremes().lowest; });
  }
  for (int face = face_count - 1; face >= 0; --face) {
    if (settings.faces[face].drives()) {
      places.emplace_back([&settings, face] { return place_on_face(settings, face); });
    }
  }
  return places;
}

}  // namespace

double least_change(Settings& settings, double end, const std::function<bool(double)>& enough) {
  constexpr Index patch_cells = 16'000;
  constexpr double margin = 0.9;  // For the iterations that are left undone.
  const bool varies = std::ranges::any_of(settings.signals(), &Signal::varies);
  // Short steps at first follow a drive that long ones would average away.
  const Values times = varies ? Values{end / 256, end / 32, end / 4, end / 2, end} : Values{end};
  std::vector<formula::CellBox> tried;
  double change = 0;
  for (const auto& place : likely_places(settings)) {
    const Patch patch(settings.grid, place(), patch_cells);
    if (std::ranges::count(tried, patch.sides()) > 0) {
      continue;
    }
    tried.push_back(patch.sides());
    Trial trial(settings, patch);
    double now = 0;
    for (const double time : times) {
      change = std::max(change, margin * trial.advance({now, time - now}));
      now = time;
    }
    if (enough(change)) {
      break;
    }
  }
  return change;
}

}  // namespace spillway::heat
