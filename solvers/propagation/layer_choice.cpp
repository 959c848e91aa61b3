#include "solvers/propagation/layer_choice.hpp"

#include <complex>
#include <numbers>

#include <fmt/format.h>

#include "core/text.hpp"
#include "solvers/propagation/dispersion.hpp"
#include "solvers/propagation/images.hpp"
#include "solvers/sections/boundary.hpp"
#include "solvers/sections/grid_section.hpp"

namespace spillway::propagation {
namespace {

using Complex = std::complex<double>;

constexpr double most_returned = 0.025;  ///< By all layers together; grid errors add a little.
constexpr double aim_of_each = 0.005;

/// Works out what a layer returns as the field of an image source. The layer stretches the distance
/// to that by a complex amount, and this is exact in the continuum.
class Returns {
 public:
  explicit Returns(const Scene& scene) : scene_(scene), domain_(scene.domain) {
    constexpr std::size_t thinning = 4;
    const Band& band = scene.sources.longest_period();
    for (std::size_t line = 0; line < band.lines.size(); ++line) {
      if (line % thinning == 0) {
        lines_.push_back(
            {band.lines[line + std::min(thinning / 2, band.lines.size() - 1 - line)].frequency, 0});
      }
      lines_.back().power += received_power(band.lines[line], band, scene);
    }
    const Positions receivers = outermost(scene.receivers);
    for (const Triple<double>& source : outermost(scene.sources.live_positions())) {
      for (const Triple<double>& receiver : receivers) {
        pairs_.push_back({source, receiver});
      }
    }
  }

  /// The most at any receiver, from the faces that are `counted`.
  template <class Counted>
  double most(const Counted& counted) const {
    double worst = 0;
    for (const Pair& pair : pairs_) {
      double sum = 0;
      for (int face = 0; face < face_count; ++face) {
        sum += domain_.faces[face].thickness > 0 && counted(face) ? from_face(pair, face) : 0;
      }
      worst = std::max(worst, sum);
    }
    return worst;
  }

 private:
  struct Pair {
    Triple<double> source;
    Triple<double> receiver;
  };

  /// The damping suits the fastest velocity of all, and so works better on a slower wave.
  double speed_along(const Pair& pair, int face) const {
    constexpr int samples = 16;
    double fastest = 0;
    for (int sample = 0; sample <= samples; ++sample) {
      Triple<double> place{};
      for (int axis = 0; axis < 3; ++axis) {
        place[axis] = std::lerp(pair.source[axis], pair.receiver[axis], 1.0 * sample / samples);
      }
      place[face / 2] = domain_.place_of(face);
      fastest = std::max(fastest, scene_.speeds.sketch.at(place));
    }
    return fastest;
  }

  /// Far from a source, with `stretch` added to the distance along an axis.
  Complex field(double k, const MirrorImage& source, const MirrorImage& receiver, int axis,
                Complex stretch) const {
    Triple<double> offset = offset_between(domain_.grid, source.position, receiver.position);
    const Complex across = std::abs(std::exchange(offset[axis], 0)) + stretch;
    const Complex distance = std::sqrt(std::pow(length_of(offset), 2) + across * across);
    const int dimensions = domain_.grid.dimensions();
    const double spreading = std::max(std::abs(distance), domain_.unit_length());
    return source.sign * receiver.sign * std::exp(Complex(0, k) * distance) /
           (dimensions == 3 ? spreading : (dimensions == 2 ? std::sqrt(spreading) : 1));
  }

  /// What the sponge scatters back, in Born's approximation. It is matched only head on.
  template <class StretchTo>
  Complex from_sponge(double k, double speed, const MirrorImage& image, const MirrorImage& receiver,
                      int face, const StretchTo& stretch_to) const {
    constexpr int slices = 8;
    constexpr double with_other_waves = 1.5;  // Shear waves come back too.
    const int axis = face / 2;
    const Face& layer = domain_.faces[face];
    Triple<double> offset = offset_between(domain_.grid, image.position, receiver.position);
    const double across = std::abs(std::exchange(offset[axis], 0));
    const double along = length_of(offset);
    const double most_damping = 2 * layer.attenuation * scene_.layer_speed() /
                                (static_cast<double>(layer.thickness) * domain_.grid.spacing[axis]);
    Complex echo = 0;
    for (int slice = 0; slice < slices; ++slice) {
      const double depth = (slice + 0.5) / slices;
      const Complex normal = across + stretch_to(depth);
      const Complex width =
          (stretch_to(depth + 0.5 / slices) - stretch_to(depth - 0.5 / slices)) / 2.0;
      const double nepers = layer.sponge_at(depth) * most_damping * depth * depth * depth / speed;
      echo += field(k, image, receiver, axis, stretch_to(depth)) * nepers * width * along * along /
              (normal * std::sqrt(along * along + normal * normal));
    }
    return with_other_waves * echo;
  }

  double from_face(const Pair& pair, int face) const {
    constexpr double two_pi = 2 * std::numbers::pi;
    constexpr double depth_of_most_damping = 0.8;
    const int axis = face / 2;
    const Face& layer = domain_.faces[face];
    const LayerTuning& tuning = scene_.layers;
    const double alpha = tuning.inner_alpha * (1 - tuning.alpha_fall * depth_of_most_damping) *
                         two_pi * tuning.frequency;
    const double speed = speed_along(pair, face);
    // A free surface can all but cancel the direct wave, and leave the layer's echo.
    const std::vector<MirrorImage> sources = images_of(domain_, pair.source);
    std::vector<MirrorImage> receivers{{pair.receiver}};
    if (domain_.reflects(face ^ 1)) {
      receivers.push_back(receivers.front().in(domain_, face ^ 1));
    }
    double direct = 0;
    double returned = 0;
    for (const SpectralLine& line : lines_) {
      const double omega = two_pi * line.frequency;
      // As far as a depth, in and out again.
      const auto stretch_to = [&](double depth) {
        return 2 * depth * static_cast<double>(layer.thickness) * domain_.grid.spacing[axis] +
               depth * depth * depth * depth * layer.attenuation * scene_.layer_speed() /
                   Complex(alpha, -omega);
      };
      Complex arrival = 0;
      Complex echo = 0;
      for (const MirrorImage& source : sources) {
        arrival += field(omega / speed, source, receivers.front(), axis, 0);
        for (const MirrorImage& receiver : receivers) {
          const MirrorImage image = source.in(domain_, face);
          echo += field(omega / speed, image, receiver, axis, stretch_to(1));
          echo += layer.sponge > 0
                      ? from_sponge(omega / speed, speed, image, receiver, face, stretch_to)
                      : 0;
        }
      }
      direct += line.power * std::norm(arrival);
      returned += line.power * std::norm(echo);
    }
    const bool silent =
        domain_.on_free_surface(pair.source) || domain_.on_free_surface(pair.receiver);
    return direct > 0 && !silent ? std::sqrt(returned / direct) : 0;
  }

  const Scene& scene_;
  const Domain& domain_;
  Spectrum lines_;
  std::vector<Pair> pairs_;
};

/// Changes a face's layer until it returns little, by attenuation first, since that is free.
void strengthen(const Returns& returns, double steepest, int number, Index thickest, Face& face) {
  const auto most_attenuation = [&] {
    // A sponge would grow with it.
    return std::max(Face::usual_attenuation,
                    face.sponge > 0 ? 0 : steepest * static_cast<double>(face.thickness));
  };
  const auto too_much = [&] {
    return returns.most([number](int other) { return other == number; }) > aim_of_each;
  };
  while (too_much()) {
    if (face.attenuation >= most_attenuation()) {
      if (face.thickness >= thickest) {
        return;
      }
      face.thickness = std::min(face.thickness + 4 * (1 + face.thickness / 48), thickest);
    }
    face.attenuation = std::min(1.5 * face.attenuation, most_attenuation());
  }
}

void warn_of_return(const DeckValue& boundary, const Returns& returns, Scene& scene,
                    double returned) {
  const int worst = std::ranges::max(std::array{0, 1, 2, 3, 4, 5}, {}, [&](int face) {
    return returns.most([face](int other) { return other == face; });
  });
  Face& face = scene.domain.faces[worst];
  const Face before = face;
  strengthen(returns, scene.layers.steepest, worst, thickest_layer, face);
  const DeckValue key = thickness_key(boundary, worst);
  std::string cure = "move the sources and receivers farther from it";
  if (face.thickness < thickest_layer) {
    cure = key ? fmt::format("remove this key, or give {} or more", face.thickness)
               : "the checkpoint keeps its layers, so start afresh to get better ones";
    if (face.sponge > 0 && !boundary.resumes()) {
      cure = fmt::format(
          "beds or a plate meet it, which it must damp; give it a thickness of {}, or widen the "
          "model",
          face.thickness);
    }
  }
  face = before;
  key.warn(fmt::format("waves graze the layer at {}, so about {} of them comes back; {}",
                       face_names[worst], format_percent(std::min(returned, 1.0)), cure));
}

}  // namespace

DeckValue thickness_key(const DeckValue& boundary, int face) {
  const DeckValue own = boundary[face_names[face]];
  return (own || !boundary["all"]["thickness"] ? own : boundary["all"])["thickness"];
}

LayerTuning staggered_tuning(const DeckValue& boundary, const Scene& scene) {
  const Domain& domain = scene.domain;
  const Sources& sources = scene.sources;
  int open_axes = 0;
  double widest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (domain.faces[2 * axis].thickness + domain.faces[2 * axis + 1].thickness > 0) {
      ++open_axes;
      widest = std::max(widest, domain.grid.extent(axis));
    }
  }
  const bool has_integral = std::ranges::any_of(sources.live, [&](const SourcePoint& point) {
    return sources.wavelets[point.wavelet].has_integral(0.01);
  });
  // A wave that can leave along only one axis takes all of its wavelet's lowest frequencies there,
  // and one that can leave along two has a wake of them.
  const double main = sources.longest_period().main;
  double frequency = open_axes == 2 && has_integral ? 0.03 * main : main;
  if (domain.grid.dimensions() == 1 || (open_axes == 1 && has_integral)) {
    frequency = 1e-4 * main;
  }
  const double near_alpha = open_axes > 1 ? scene.speeds.fastest / (2 * widest) : 0;
  return {.steepest = 1.4,
          .inner_alpha = 0.15,
          .alpha_fall = 0.8,
          .frequency = boundary["frequency"].choose(frequency, main),
          .near_alpha = boundary["near_alpha"].choose(near_alpha, 0)};
}

double fit_layers(const DeckValue& deck, Scene& scene, bool gentle) {
  const DeckValue boundary = deck["boundary"];
  const auto every_face = [](int) { return true; };
  const Returns returns(scene);
  const bool grazed = !boundary.resumes() && returns.most(every_face) > most_returned;
  constexpr Index gentle_thickness = 256;
  constexpr Index thickest_sponge = 48;  // More gains so little that it is left to the user.
  for (int number = 0; number < face_count; ++number) {
    Face& face = scene.domain.faces[number];
    const Face usual = face;
    const bool stated = static_cast<bool>(thickness_key(boundary, number));
    if (gentle && face.thickness > 0 && !stated) {
      face.thickness = gentle_thickness;
    } else if (grazed) {
      strengthen(returns, scene.layers.steepest, number,
                 stated ? face.thickness : (face.sponge > 0 ? thickest_sponge : thickest_layer),
                 face);
    }
    const DeckValue table = boundary[face_names[number]];
    face.attenuation = table["attenuation"].choose(face.attenuation, usual.attenuation);
    face.thickness = static_cast<Index>(table["thickness"].choose(
        static_cast<double>(face.thickness), static_cast<double>(usual.thickness)));
    if (face.thickness != usual.thickness) {
      table.note(fmt::format("its layer is {} nodes thick, since {}", face.thickness,
                             gentle ? "a wavelet leaves a wake" : "waves graze it"));
    }
  }
  check_size_limits(deck["grid"]["shape"], scene.domain.stored().shape);
  const double returned = returns.most(every_face);
  if (returned > most_returned) {
    warn_of_return(boundary, returns, scene, returned);
  }
  return returned;
}

}  // namespace spillway::propagation
