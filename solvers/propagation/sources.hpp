#pragma once

#include "solvers/propagation/wavelet.hpp"
#include "solvers/sections/positions.hpp"

namespace spillway::propagation {

struct SourcePoint {
  Triple<double> position;
  double delay;
  double amplitude;
  std::size_t wavelet;      ///< The number of its [[source]] too.
  std::size_t channel = 0;  ///< Its place among that source's points.
  bool is_spread = false;   ///< It stands for a surface, or for a field that is there at the start.
  std::optional<Triple<double>> normal;  ///< Of that surface, if its table gives one.
  Index row = 0;                         ///< In a batch of shots, the stored row of its own.
};

/// Every [[source]], as points in the deck's order.
struct Sources {
  std::vector<Wavelet> wavelets;  ///< One for each [[source]].
  std::vector<SourcePoint> points;
  /// Without the silent points and dead channels, unless there are no others. Only these count in
  /// what is chosen or said of the run.
  std::vector<SourcePoint> live;
  /// When the first live point of each [[source]] begins; infinite if it has none.
  std::vector<double> onsets;

  double strength(Index point, double time) const {
    const SourcePoint& own = points[point];
    const Wavelet& wavelet = wavelets[own.wavelet];
    return own.amplitude * (wavelet.channels ? wavelet.channels->waveforms[own.channel]
                                             : wavelet.at)(time - own.delay);
  }

  /// For how long waves travel in a run that ends then.
  double duration_until(double end) const {
    return end - std::clamp(std::ranges::min(onsets), 0.0, end);
  }

  /// Of the live wavelets with the highest main frequency, the lowest, and the highest of all.
  const Band& shortest_period() const;
  const Band& longest_period() const;
  const Band& widest_band() const;
  /// Those that some live point sends, once each.
  std::vector<const Wavelet*> live_wavelets() const;
  Positions live_positions() const;
  Triple<double> centre() const;
};

/// How an equation's [[source]] is read.
struct SourceRules {
  Schema keys;
  /// For a table that describes a surface, the key that would place just one.
  std::function<std::optional<DeckValue>(const DeckValue& table)> surface_place;
  bool may_be_none = false;
};

/// The tables of a `list` that may be missing.
std::vector<DeckValue> source_tables(const DeckValue& list);

/// In a survey, their points are offsets from a `shot`. Any `wavelets` are theirs, read already.
Sources read_sources(const DeckValue& list, const Grid& grid, const SourceRules& rules,
                     const std::optional<Triple<double>>& shot = std::nullopt,
                     std::vector<Wavelet> wavelets = {});

/// Filters the sampled wavelets that steps of `dt` would alias.
void filter_wavelets(const DeckValue& list, Sources& sources, double dt);

}  // namespace spillway::propagation
