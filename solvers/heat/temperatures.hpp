#pragma once

#include "solvers/heat/settings.hpp"

// What can be said of a run's temperatures before it starts.
namespace spillway::heat {

/// Those that the matter starts with.
formula::Interval starting_temperatures(const Settings& settings);

/// The same with those of the surfaces, up to time `end`.
formula::Interval stated_temperatures(const Settings& settings, double end);

/// Only what heats the matter can take it above the `stated` ones, and only what cools it below.
/// Each end is infinite unless it is sure.
formula::Interval possible_temperatures(const Settings& settings, formula::Interval stated,
                                        double end);

/// Whether nothing heats or cools the matter but surroundings that all have one temperature.
bool comes_to_rest(const Settings& settings);

/// The temperature that cells hold their difference from. The tables of properties are finest near
/// it, so where those vary it is the lowest that the run may reach.
double reference_of(const DeckValue& deck, const Settings& settings, double end);

/// The most degrees in a second by which sources and fluxes could heat a cell, up to the time
/// `end`.
double fastest_heating(const Settings& settings, double end);

}  // namespace spillway::heat
