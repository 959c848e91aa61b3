#pragma once

#include "solvers/scan/settings.hpp"

namespace spillway::conduction {

/// What a deck states beside that of any scan.
struct Settings {
  std::vector<double> conductivities;  ///< By label.
  bool on_centres;
  bool flux;
};

scan::DeckForm deck_form();
Settings read_settings(const scan::Settings& scan);

}  // namespace spillway::conduction
