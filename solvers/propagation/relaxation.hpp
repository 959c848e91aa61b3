#pragma once

#include <array>
#include <vector>

#include "io/deck/deck.hpp"
#include "solvers/propagation/power_law.hpp"

namespace spillway::propagation {

/// Stands in for PowerLaws within a band, by terms that a step can follow:
///
///   (k / omega)^2 = squared_slowness + sum of friction / (rate - i omega).
///
/// All media share the rates. The first is 0, which is plain damping, and needs no memory. No
/// friction is negative, so every medium is passive. At the band's anchor, each is exact.
class Relaxation {
 public:
  static constexpr int most_terms = 4;  ///< With a memory.
  using Terms = std::array<double, most_terms + 1>;

  /// A solid has no plain damping, under which it would flow for as long as a stress lasts.
  enum Kind { fluid, solid };

  /// In hertz.
  struct Frequencies {
    double lowest;
    double anchor;
    double highest;
  };

  struct Medium {
    double squared_slowness;
    double strength;
    Terms shape;  ///< Each friction is this times the strength.
  };

  /// Takes the fewest terms that hold 5% for some laws that bound all others, or else the best.
  /// Its choices are kept under `key`, which it refuses if nothing fits.
  Relaxation(const DeckValue& key, const Frequencies& band, const std::vector<PowerLaw>& extremes,
             Kind kind);

  int terms() const { return fit_.terms; }
  double rate(int term) const { return omega_ * fit_.rates[term]; }
  /// What the trapezoid rule leaves of a term's response, in steps of `dt`.
  double gain(int term, double dt) const { return 1 / (1 + rate(term) * dt / 2); }
  /// The squared slowness that such a step feels, since part of each friction acts at once.
  double felt_by_step(const Medium& medium, double dt) const;
  /// Whether all media have one shape.
  bool shares_shape() const { return fit_.shapes.size() == 1; }
  const Terms& first_shape() const { return fit_.shapes.front(); }
  const Frequencies& band() const { return band_; }
  /// The most by which the absorption is out.
  double error() const { return error_; }

  Medium medium_of(const PowerLaw& law) const { return medium_in(fit_, law.at(band_.anchor)); }

 private:
  struct Fit {
    int terms = 0;
    Terms rates{};              ///< In units of the anchor's.
    std::vector<Terms> shapes;  ///< For even steps through the slopes.
  };

  /// The rates lie about a `centre`, each `spread` times the one before.
  struct Choice {
    int terms = 0;
    int shapes = 1;
    double centre = 1;
    double spread = 1;
  };

  /// Tries many rates for so many terms and shapes, and returns the best with its error.
  std::pair<Choice, double> best_of(int terms, int shapes) const;
  Choice best_choice() const;
  Fit fit_with(const Choice& choice) const;
  Terms shape_for(const Fit& fit, double slope) const;
  Medium medium_in(const Fit& fit, const PowerLaw& anchored) const;
  double error_of(const Fit& fit) const;

  Kind kind_;
  Frequencies band_;
  double omega_;
  std::vector<double> ratios_;  ///< Of some frequencies in the band to the anchor.
  std::vector<PowerLaw> extremes_;
  double least_slope_;
  double most_slope_;
  Fit fit_;
  double error_;
};

}  // namespace spillway::propagation
