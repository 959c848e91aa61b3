#pragma once

#include "solvers/propagation/relaxation.hpp"
#include "solvers/wave/levels.hpp"
#include "solvers/wave/medium_checks.hpp"

namespace spillway::wave {

/// Fits the medium's loss, if it has any, over the scene's band, and allows for the speed that it
/// gives the shortest waves.
std::optional<Relaxation> fit_loss(const DeckValue& wave, const Medium& medium,
                                   const MediumRanges& ranges, Scene& scene);

/// A Relaxation in steps of one length.
class Loss {
 public:
  /// `length` is the unit of the stored medium.
  Loss(Relaxation relaxation, double dt, double length);

  /// What stands for (c dt / h)^2 at a node.
  double squared_speed(const Fluid& fluid) const {
    return squared_speed(relaxation_.medium_of(fluid.law));
  }

  /// Gives the equation its fields, and the stage that must come before the sweep.
  void add_to(Equation& equation, const Medium& medium, const Levels& levels);

  /// The fields that the next two need, after the medium.
  const std::vector<FieldId>& strengths() const { return strengths_; }
  /// The phase velocity at the anchor, from what those store.
  double velocity(std::span<const double> stored) const;
  /// `density` is in kg/m^3, or is the unit of the levels' own. This must outlive the result.
  Heating heating(const Levels& levels, double density) const;

 private:
  double squared_speed(const Relaxation::Medium& medium) const;
  template <class Real, int Terms>
  Stage stage(const Layout& layout, const Levels& levels) const;
  /// A term's friction times the square of its gain, from the medium and the strengths as stored.
  double drag_of(int term, std::span<const double> stored) const;

  Relaxation relaxation_;
  double dt_;
  double length_;
  Relaxation::Terms gains_{};    ///< A memory is stored over this.
  Relaxation::Terms factors_{};  ///< See Relax.
  std::vector<FieldId> strengths_;
  std::vector<FieldId> memories_;
};

}  // namespace spillway::wave
