#include "solvers/wave/layer_choice.hpp"

#include <complex>
#include <numbers>

#include <fmt/format.h>

#include "core/text.hpp"
#include "solvers/sections/boundary.hpp"
#include "solvers/sections/grid_section.hpp"
#include "solvers/wave/dispersion.hpp"
#include "solvers/wave/images.hpp"
#include "solvers/wave/layers.hpp"

namespace spillway::wave {
namespace {

using Complex = std::complex<double>;

constexpr double most_returned = 0.025;  ///< By all layers together; grid errors add a little.
constexpr double aim_of_each = 0.005;

/// Works out what a layer returns as the field of an image source. The layer stretches the distance
/// to that by a complex amount, and this is exact in the continuum.
class Returns {
 public:
  explicit Returns(const Settings& settings) : settings_(settings), domain_(settings.domain) {
    constexpr std::size_t thinning = 4;
    const Band& band = settings.sources.longest_period();
    for (std::size_t line = 0; line < band.lines.size(); ++line) {
      if (line % thinning == 0) {
        lines_.push_back(
            {band.lines[line + std::min(thinning / 2, band.lines.size() - 1 - line)].frequency, 0});
      }
      lines_.back().power += received_power(band.lines[line], band, domain_.grid.dimensions());
    }
    const Positions receivers = outermost(settings.receivers);
    for (const Triple<double>& source : outermost(settings.sources.live_positions())) {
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
      fastest = std::max(fastest, settings_.velocity.sketch().at(place));
    }
    return fastest;
  }

  /// Far from a source, with `stretch` added to the distance along an axis.
  Complex field(double k, const MirrorImage& source, const MirrorImage& receiver, int axis,
                Complex stretch) const {
    Triple<double> offset = offset_between(domain_.grid, source.position, receiver.position);
    const Complex across = std::abs(std::exchange(offset[axis], 0)) + stretch;
    const Complex distance = std::sqrt(std::pow(length_of(offset), 2) + across * across);
    const double spreading = std::max(std::abs(distance), domain_.unit_length());
    return source.sign * receiver.sign * std::exp(Complex(0, k) * distance) /
           std::pow(spreading, (domain_.grid.dimensions() - 1) / 2.0);
  }

  double from_face(const Pair& pair, int face) const {
    constexpr double two_pi = 2 * std::numbers::pi;
    constexpr double depth_of_most_damping = 0.8;
    const int axis = face / 2;
    const Face& layer = domain_.faces[face];
    const double alpha =
        inner_alpha * (1 - alpha_fall * depth_of_most_damping) * two_pi * settings_.layer_frequency;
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
      const Complex stretch =
          2 * static_cast<double>(layer.thickness) * domain_.grid.spacing[axis] +
          layer.attenuation * settings_.velocity.fastest() / Complex(alpha, -omega);
      Complex arrival = 0;
      Complex echo = 0;
      for (const MirrorImage& source : sources) {
        arrival += field(omega / speed, source, receivers.front(), axis, 0);
        for (const MirrorImage& receiver : receivers) {
          echo += field(omega / speed, source.in(domain_, face), receiver, axis, stretch);
        }
      }
      direct += line.power * std::norm(arrival);
      returned += line.power * std::norm(echo);
    }
    const bool silent =
        domain_.on_free_surface(pair.source) || domain_.on_free_surface(pair.receiver);
    return direct > 0 && !silent ? std::sqrt(returned / direct) : 0;
  }

  const Settings& settings_;
  const Domain& domain_;
  Spectrum lines_;
  std::vector<Pair> pairs_;
};

/// A steeper profile would itself reflect.
double most_attenuation(Index thickness, int radius) {
  const double per_node = radius == 1 ? 0.9 : 1.75;
  return std::max(Face::usual_attenuation, per_node * static_cast<double>(thickness));
}

/// Changes a face's layer until it returns little, by attenuation first, since that is free.
void strengthen(const Returns& returns, int radius, int number, Index thickest, Face& face) {
  const auto too_much = [&] {
    return returns.most([number](int other) { return other == number; }) > aim_of_each;
  };
  while (too_much()) {
    if (face.attenuation >= most_attenuation(face.thickness, radius)) {
      if (face.thickness >= thickest) {
        return;
      }
      face.thickness = std::min(face.thickness + 4 * (1 + face.thickness / 48), thickest);
    }
    face.attenuation = std::min(1.5 * face.attenuation, most_attenuation(face.thickness, radius));
  }
}

/// The key that states a face's thickness, or that would.
DeckValue thickness_key(const DeckValue& boundary, int face) {
  const DeckValue own = boundary[face_names[face]];
  return (own || !boundary["all"]["thickness"] ? own : boundary["all"])["thickness"];
}

/// Whether a short wavelet's integral is lopsided, as that of one or two cycles of a sine is. In 1D
/// that integral is the field, whose lowest frequencies usual layers would return.
bool is_lopsided(const Wavelet& wavelet) {
  constexpr int samples = 512;
  constexpr double short_periods = 4;
  constexpr double returns_three_percent = 2.1;
  const double frequency = wavelet.band.main;
  if (wavelet.reach * frequency > short_periods) {
    return false;
  }
  const double interval = 4 * wavelet.reach / samples;
  double moment = 0;
  for (int sample = -samples / 2; sample <= samples / 2; ++sample) {
    moment += sample * interval * wavelet.at(wavelet.centre + sample * interval) * interval;
  }
  return std::abs(moment) * std::pow(2 * std::numbers::pi * frequency, 2) >
         returns_three_percent * wavelet.peak * std::sqrt(wavelet.spread * frequency);
}

/// Whether a wavelet's integral leaves a wake, as it does in 1D and 2D. That has very low
/// frequencies.
bool leaves_wake(const Settings& settings) {
  const int dimensions = settings.domain.grid.dimensions();
  const double notable = dimensions == 1 ? 0.03 : 0.3;
  std::vector<bool> seen(settings.sources.wavelets.size(), dimensions == 3);
  for (const SourcePoint& point : settings.sources.live) {
    const Wavelet& wavelet = settings.sources.wavelets[point.wavelet];
    if (!seen[point.wavelet] &&
        (std::abs(wavelet.integral) * 2 * std::numbers::pi * wavelet.band.main >
             notable * wavelet.peak ||
         (dimensions == 1 && is_lopsided(wavelet)))) {
      return true;
    }
    seen[point.wavelet] = true;
  }
  return false;
}

/// A 1D wake lasts for ever. In 2D it fades, and too low a frequency would let the layers drift.
double choose_frequency(const DeckValue& key, const Settings& settings, bool wake) {
  double of_any = HUGE_VAL;
  for (const Wavelet& wavelet : settings.sources.wavelets) {
    of_any = wavelet.peak > 0 ? std::min(of_any, wavelet.band.main) : of_any;
  }
  const double for_wake = settings.domain.grid.dimensions() == 1 ? 1e-9 : 0.03;
  return key.choose(settings.sources.longest_period().main * (wake ? for_wake : 1), of_any);
}

void warn_of_return(const DeckValue& boundary, const Returns& returns, Settings& settings,
                    double returned) {
  const int worst = std::ranges::max(std::array{0, 1, 2, 3, 4, 5}, {}, [&](int face) {
    return returns.most([face](int other) { return other == face; });
  });
  Face& face = settings.domain.faces[worst];
  const Face before = face;
  strengthen(returns, settings.radius, worst, thickest_layer, face);
  const DeckValue key = thickness_key(boundary, worst);
  std::string cure = "move the sources and receivers farther from it";
  if (face.thickness < thickest_layer) {
    cure = key ? fmt::format("remove this key, or give {} or more", face.thickness)
               : "the checkpoint keeps its layers, so start afresh to get better ones";
  }
  face = before;
  key.warn(fmt::format("waves graze the layer at {}, so about {} of them comes back; {}",
                       face_names[worst], format_percent(std::min(returned, 1.0)), cure));
}

}  // namespace

double fit_layers(const DeckValue& deck, Settings& settings) {
  const DeckValue boundary = deck["boundary"];
  const auto every_face = [](int) { return true; };
  const bool wake = leaves_wake(settings);
  settings.layer_frequency = choose_frequency(boundary["frequency"], settings, wake);
  const Returns returns(settings);
  const bool grazed = !boundary.resumes() && returns.most(every_face) > most_returned;
  // A steep layer lets a lasting wake drift, and in 1D a gentle one costs next to nothing.
  constexpr Index gentle_thickness = 256;
  const bool gentle = settings.domain.grid.dimensions() == 1 && wake;
  for (int number = 0; number < face_count; ++number) {
    Face& face = settings.domain.faces[number];
    const Face usual = face;
    const bool stated = static_cast<bool>(thickness_key(boundary, number));
    if (gentle && face.thickness > 0 && !stated) {
      face.thickness = gentle_thickness;
    } else if (grazed) {
      strengthen(returns, settings.radius, number, stated ? face.thickness : thickest_layer, face);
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
  check_size_limits(deck["grid"]["shape"], settings.domain.shape());
  const double returned = returns.most(every_face);
  if (returned > most_returned) {
    warn_of_return(boundary, returns, settings, returned);
  }
  return returned;
}

}  // namespace spillway::wave
