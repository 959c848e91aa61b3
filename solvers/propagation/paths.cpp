#include "solvers/propagation/paths.hpp"

#include "solvers/propagation/images.hpp"

namespace spillway::propagation {
namespace {

constexpr int samples_on_a_path = 64;

/// The velocities along a line, which faces reflect back into the model.
std::vector<double> velocities_on(const Scene& scene, const Triple<double>& from,
                                  const Triple<double>& offset) {
  const Grid& grid = scene.domain.grid;
  std::vector<double> velocities(samples_on_a_path);
  for (int sample = 0; sample < samples_on_a_path; ++sample) {
    Triple<double> place{};
    for (int axis = 0; axis < 3; ++axis) {
      const double size = grid.extent(axis);
      const double along =
          from[axis] + (sample + 0.5) / samples_on_a_path * offset[axis] - grid.origin[axis];
      place[axis] = grid.origin[axis] + size - std::abs(size - std::abs(along));
    }
    velocities[sample] = scene.speeds.sketch.at(place);
  }
  return velocities;
}

/// As far along a line as `velocities` go, and `duration` allows.
Path path_along(const Scene& scene, const std::vector<double>& velocities, Triple<double> offset,
                double duration) {
  const double length = length_of(offset);
  const double slowest = scene.speeds.slowest;
  const double order = 2 * scene.effective_radius();
  double seconds = 0;
  double dispersion = 0;  // In a given time, it goes as the velocity to the power of -order.
  for (const double velocity : velocities) {
    const double more = std::min(length / samples_on_a_path / velocity, duration - seconds);
    seconds += more;
    dispersion += more * std::pow(slowest / velocity, order);
  }
  for (double& part : offset) {
    part = length > 0 ? part / length : 0;
  }
  return {seconds, dispersion > 0 ? slowest * std::pow(seconds / dispersion, 1 / order) : slowest,
          offset};
}

/// To a face and back, if the face or a change in velocity on the way sends anything back.
Path echo_path(const Scene& scene, const Triple<double>& source, int face, double duration) {
  const Domain& domain = scene.domain;
  Triple<double> from = source;
  const bool trapped = domain.reflects(face) && domain.reflects(face ^ 1);
  from[face / 2] = trapped ? domain.place_of(face ^ 1) : source[face / 2];
  Triple<double> offset{};
  offset[face / 2] = domain.place_of(face) - from[face / 2];
  std::vector<double> velocities = velocities_on(scene, from, offset);
  while (!domain.reflects(face) && !velocities.empty() &&
         (velocities.size() == 1 || velocities.back() == *(velocities.end() - 2))) {
    velocities.pop_back();
  }
  Path path = path_along(scene, velocities, offset, trapped ? HUGE_VAL : duration / 2);
  path.seconds = trapped ? duration : 2 * path.seconds;
  return path;
}

/// The way out stands for the whole.
Path path_by(const Scene& scene, const Triple<double>& source, const Triple<double>& reflector,
             const Triple<double>& end, double duration) {
  const auto leg = [&](const Triple<double>& from, const Triple<double>& to) {
    const Triple<double> offset = offset_between(scene.domain.grid, from, to);
    return path_along(scene, velocities_on(scene, from, offset), offset, HUGE_VAL);
  };
  Path path = leg(source, reflector);
  path.seconds += leg(reflector, end).seconds;
  path.seconds = path.seconds <= duration ? path.seconds : 0;
  return path;
}

Positions corners_of(const Domain& domain) {
  Positions corners(8);
  for (int corner = 0; corner < 8; ++corner) {
    for (int axis = 0; axis < 3; ++axis) {
      corners[corner][axis] = domain.place_of(2 * axis + (corner >> axis) % 2);
    }
  }
  return corners;
}

}  // namespace

std::vector<Path> longest_paths(const Scene& scene, double duration) {
  const Domain& domain = scene.domain;
  const Positions ends = outermost(scene.receivers.empty() ? corners_of(domain) : scene.receivers);
  std::vector<Path> paths;
  for (const Triple<double>& source : outermost(scene.sources.live_positions())) {
    for (const Triple<double>& end : ends) {
      for (const MirrorImage& image : images_of(domain, end)) {
        const Triple<double> offset = offset_between(domain.grid, source, image.position);
        paths.push_back(path_along(scene, velocities_on(scene, source, offset), offset, duration));
      }
      for (const Triple<double>& reflector : scene.reflectors) {
        paths.push_back(path_by(scene, source, reflector, end, duration));
      }
    }
    for (int face = 0; face < face_count; ++face) {
      if (domain.grid.spans(face / 2)) {
        paths.push_back(echo_path(scene, source, face, duration));
      }
    }
  }
  return paths;
}

double longest_seconds(const std::vector<Path>& paths) {
  return std::ranges::max(paths, {}, &Path::seconds).seconds;
}

}  // namespace spillway::propagation
