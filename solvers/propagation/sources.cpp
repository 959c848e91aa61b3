#include "solvers/propagation/sources.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/vectors.hpp"
#include "solvers/sections/keys.hpp"
#include "solvers/sections/signal.hpp"

namespace spillway::propagation {
namespace {

/// A number for each position: one for all, a list, or a formula in the position.
std::vector<double> read_for_each(const DeckValue& key, const Positions& positions,
                                  double fallback) {
  std::vector<double> values;
  if (key.is_list()) {
    for (const DeckValue& item : key.list(positions.size(), "one for each position")) {
      values.push_back(item.number());
    }
  } else if (key.is_text()) {
    const std::string text = read_formula(key, "x, y and z");
    const Expression formula = key.blame([&] { return Expression(text); });
    for (const Triple<double>& position : positions) {
      if (!std::isfinite(values.emplace_back(formula.at(position)))) {
        key.refuse(fmt::format("is {} at [{}, {}, {}]; it must be finite at every position",
                               values.back(), position[0], position[1], position[2]));
      }
    }
  } else {
    values.assign(positions.size(), key ? key.number() : fallback);
  }
  return values;
}

/// They come from the table's own keys, from its surface's, or else from its wavelet's file.
Points place_source(const DeckValue& table, const std::optional<DeckValue>& surface_place,
                    const Wavelet& wavelet, const Grid& grid) {
  if (surface_place && *surface_place) {
    if (has_points(table)) {
      surface_place->refuse(
          "the source has positions too, which place a copy at each; keep one of the two");
    }
    return points_at(*surface_place, {read_point(*surface_place)}, grid);
  }
  if (!has_points(table) && wavelet.channels && !wavelet.channels->positions.empty()) {
    return points_at(table["wavelet"]["file"], wavelet.channels->positions, grid);
  }
  if (!has_points(table) && surface_place) {
    surface_place->expected("its position, [x, y, z], or else positions for an array");
  }
  Points points = read_points(table, grid, surface_place ? PointRole::element : PointRole::source);
  if (points.positions.empty()) {
    table["positions"].refuse("the list is empty; give a position, or remove this [[source]]");
  }
  return points;
}

Points place_at_shot(const DeckValue& table, const std::optional<DeckValue>& surface_place,
                     const Triple<double>& shot, const Grid& grid) {
  std::vector<DeckValue> places{surface_place.value_or(table["position"])};
  for (const std::string_view name : schema::points().names()) {
    places.push_back(table[name]);
  }
  for (const DeckValue& place : places) {
    if (place) {
      place.refuse(
          "[survey] places each shot; remove this key, or give offsets = [[x, y, z], ...] from the "
          "shot in its place");
    }
  }
  const DeckValue offsets = table["offsets"];
  Positions positions(offsets ? 0 : 1, shot);
  if (offsets &&
      (!offsets.is_list() || offsets.list().empty() || !offsets.list().front().is_list())) {
    offsets.expected("a list of offsets from the shot, [[x, y, z], ...]");
  }
  for (const DeckValue& offset : source_tables(offsets)) {
    positions.push_back(shot + read_point(offset));
  }
  return points_at(offsets ? offsets : table, positions, grid);
}

void add_source(const DeckValue& table, std::size_t number, const Grid& grid,
                const SourceRules& rules, const std::optional<Triple<double>>& shot,
                WaveletFiles& files, Sources& sources) {
  table.allow_only(rules.keys);
  if (table["offsets"] && !shot) {
    table["offsets"].refuse(
        "these are from each shot of a [survey], and there is none; give positions instead");
  }
  const std::optional<DeckValue> surface_place =
      rules.surface_place ? rules.surface_place(table) : std::nullopt;
  if (number == sources.wavelets.size()) {
    sources.wavelets.push_back(read_wavelet(table["wavelet"], files));
  }
  const Wavelet& wavelet = sources.wavelets[number];
  const Points points = shot ? place_at_shot(table, surface_place, *shot, grid)
                             : place_source(table, surface_place, wavelet, grid);
  const Positions& positions = points.positions;
  if (wavelet.channels && wavelet.channels->peaks.size() != positions.size()) {
    table["wavelet"]["file"].refuse(
        fmt::format("it has {} trace(s), but the source has {} point(s); give one for each, or "
                    "leave the positions to the file",
                    wavelet.channels->peaks.size(), positions.size()));
  }
  const std::vector<double> delays = read_for_each(table["delay"], positions, 0);
  const std::vector<double> amplitudes = read_for_each(table["amplitude"], positions, 1);

  for (std::size_t i = 0; i < positions.size(); ++i) {
    const double recorded = wavelet.channels ? wavelet.channels->peaks[i] : 1;
    sources.points.push_back({positions[i], delays[i] + points.delays[i],
                              amplitudes[i] * points.amplitudes[i] * recorded, number, i,
                              surface_place.has_value(), points.normals[i]});
  }
}

void find_live_points(Sources& sources) {
  const auto strength = [&](const SourcePoint& point) {
    return std::abs(point.amplitude) * sources.wavelets[point.wavelet].peak;
  };
  const double strongest = strength(std::ranges::max(sources.points, {}, strength));
  sources.onsets.assign(sources.wavelets.size(), HUGE_VAL);
  for (const SourcePoint& point : sources.points) {
    const Wavelet& wavelet = sources.wavelets[point.wavelet];
    if (strength(point) > wavelet.dead_below * strongest) {
      sources.live.push_back(point);
      double& onset = sources.onsets[point.wavelet];
      onset = std::min(onset, wavelet.onset + point.delay);
    } else if (strongest == 0 && wavelet.peak > 0) {
      sources.live.push_back(point);
    }
  }
}

void warn_of_slips(const std::vector<DeckValue>& tables, const Sources& sources) {
  std::vector<bool> driven(tables.size());
  for (const SourcePoint& point : sources.points) {
    driven[point.wavelet] = driven[point.wavelet] || point.amplitude != 0;
  }
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (!driven[i]) {
      tables[i]["amplitude"].warn("is 0 at every point, so this source is silent");
    }
    if (const double onset = sources.onsets[i]; onset * sources.wavelets[i].band.main < -0.01) {
      tables[i].warn(fmt::format(
          "its wavelet begins before t = 0 and is cut off; delay it by {:.3g} s more", -onset));
    }
  }
}

template <class Measure>
const Band& greatest_band(const Sources& sources, const Measure& measure) {
  const auto of_point = [&](const SourcePoint& point) {
    return measure(sources.wavelets[point.wavelet].band);
  };
  return sources.wavelets[std::ranges::max(sources.live, {}, of_point).wavelet].band;
}

}  // namespace

const Band& Sources::shortest_period() const {
  return greatest_band(*this, [](const Band& band) { return band.main; });
}

const Band& Sources::longest_period() const {
  return greatest_band(*this, [](const Band& band) { return -band.main; });
}

const Band& Sources::widest_band() const {
  return greatest_band(*this, [](const Band& band) { return band.highest; });
}

std::vector<const Wavelet*> Sources::live_wavelets() const {
  std::vector<const Wavelet*> sent(wavelets.size());
  for (const SourcePoint& point : live) {
    sent[point.wavelet] = &wavelets[point.wavelet];
  }
  std::erase(sent, nullptr);
  return sent;
}

Positions Sources::live_positions() const {
  Positions positions(live.size());
  std::ranges::transform(live, positions.begin(), &SourcePoint::position);
  return positions;
}

Triple<double> Sources::centre() const {
  Triple<double> mean{};
  for (const SourcePoint& point : live) {
    for (int axis = 0; axis < 3; ++axis) {
      mean[axis] += point.position[axis] / static_cast<double>(live.size());
    }
  }
  return mean;
}

void filter_wavelets(const DeckValue& list, Sources& sources, double dt) {
  const ScanSubject subject("the wavelets");
  Scan scan(std::ssize(sources.wavelets));
  for (std::size_t i = 0; i < sources.wavelets.size(); ++i) {
    Wavelet& wavelet = sources.wavelets[i];
    const std::optional<Waveform> smooth =
        wavelet.filtered_for ? wavelet.filtered_for(dt) : std::nullopt;
    if (smooth && list[fmt::format("filtered_{}", i)].choose(1, 0) != 0) {
      wavelet.at = *smooth;
    }
    if (wavelet.channels) {
      wavelet.channels->waveforms = wavelet.channels->filtered_for(dt);
    }
    scan.advance(1);
  }
}

std::vector<DeckValue> source_tables(const DeckValue& list) {
  return list ? list.list() : std::vector<DeckValue>{};
}

Sources read_sources(const DeckValue& list, const Grid& grid, const SourceRules& rules,
                     const std::optional<Triple<double>>& shot, std::vector<Wavelet> wavelets) {
  constexpr std::size_t max_points = 1'000'000;
  if (rules.may_be_none && !list) {
    return {};
  }
  if (!list.is_list() || list.list().empty()) {
    list.refuse("waves need a [[source]], with double brackets, that has a position and wavelet");
  }
  Sources sources{std::move(wavelets)};
  WaveletFiles files;
  const ScanSubject subject("the sources");
  const std::vector<DeckValue> tables = list.list();
  Scan scan(std::ssize(tables));
  for (std::size_t number = 0; const DeckValue& table : tables) {
    add_source(table, number++, grid, rules, shot, files, sources);
    if (sources.points.size() > max_points) {
      table.refuse(fmt::format("there may be at most {} source points; give fewer", max_points));
    }
    scan.advance(1);
  }
  find_live_points(sources);
  if (sources.live.empty()) {
    const DeckValue wavelet = list.list().front()["wavelet"];
    wavelet[wavelet["value"] ? "value" : "file"].refuse(
        "its amplitudes are all 0, and no other source has any; give a wavelet that is not all 0");
  }
  warn_of_slips(list.list(), sources);
  return sources;
}

}  // namespace spillway::propagation
