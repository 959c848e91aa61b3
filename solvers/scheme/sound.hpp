#pragma once

#include <functional>
#include <span>

#include "solvers/scheme/field.hpp"

namespace spillway {

/// How waves heat their medium: by the mean squares of some fields.
struct Heating {
  std::vector<FieldId> squared;
  std::vector<FieldId> constants;
  /// In W/m^3, from those means and what the `constants` store.
  std::function<double(std::span<const double> means, std::span<const double> constants)> power;
  /// The means where the main field is a tone of that frequency, with an amplitude of 1.
  std::function<std::vector<double>(double frequency)> means_of_tone;
};

/// Where transducers point.
struct Aim {
  Triple<double> from;  ///< Their centre.
  Triple<double> focus;
  double distance;          ///< From the nearest of them to the focus.
  bool is_steered = false;  ///< Their delays differ, and so may move it.
};

/// What statistics need to know of an equation whose main field is the pressure of sound.
struct Sound {
  FieldId before;              ///< Holds the main field as it was one step earlier.
  bool lasts = false;          ///< Some source never ends.
  std::optional<double> tone;  ///< The one frequency of the sources, if they all last and share it.
  std::optional<Aim> aim;
  /// Whether a source's own near field hides any focus at a position.
  std::function<bool(const Triple<double>&)> is_by_source;
  std::optional<Heating> heating;
  std::string why_no_heating;  ///< With its cure.
};

}  // namespace spillway
