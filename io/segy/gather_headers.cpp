#include "io/segy/gather_headers.hpp"

#include <cmath>
#include <limits>
#include <map>

#include <fmt/format.h>
#include <segyio/segy.h>

#include "core/errors.hpp"
#include "core/version.hpp"

namespace spillway::segy {
namespace {

constexpr double max_field = std::numeric_limits<std::int32_t>::max();
constexpr std::string_view other_cure = "or leave out SEG-Y and use the HDF5 traces";

Index whole_microseconds(double interval) {
  const double microseconds = interval * 1e6;
  const double whole = std::round(microseconds);
  if (!(whole >= 1 && std::abs(microseconds - whole) <= 1e-9 * whole)) {
    throw InputError(
        fmt::format("SEG-Y needs a sample interval of a whole number of microseconds, not {:.12g}; "
                    "choose such an interval, {}",
                    microseconds, other_cure));
  }
  if (whole > max_segy_microseconds) {
    throw InputError(
        fmt::format("SEG-Y holds a sample interval of at most {} microseconds, not {}; choose a "
                    "shorter interval, {}",
                    max_segy_microseconds, whole, other_cure));
  }
  return static_cast<Index>(whole);
}

void require_fit(double metres, std::string_view what) {
  if (!(std::abs(metres) <= max_field)) {
    throw InputError(
        fmt::format("SEG-Y holds {} of at most {} m, not {} m; move the source and receivers "
                    "nearer the origin, {}",
                    what, max_field, metres, other_cure));
  }
}

/// The most units to the metre, of those the standard allows, in which these axes fit 32 bits.
Index finest_units(const GatherGeometry& geometry, std::initializer_list<int> axes) {
  Index units = 10'000;
  const auto make_room_for = [&](const Triple<double>& position) {
    for (const int axis : axes) {
      require_fit(position[axis], "coordinates");
      while (std::abs(position[axis]) * static_cast<double>(units) > max_field) {
        units /= 10;
      }
    }
  };
  std::ranges::for_each(geometry.sources, make_room_for);
  std::ranges::for_each(geometry.receivers, make_room_for);
  return units;
}

/// A negative scalar divides.
Index scalar_for(Index units) {
  return units == 1 ? 1 : -units;
}

Index in_units(double metres, Index units) {
  return std::llround(metres * static_cast<double>(units));
}

double signed_offset(const Triple<double>& source, const Triple<double>& receiver) {
  const double distance = std::hypot(receiver[0] - source[0], receiver[1] - source[1]);
  const int along = receiver[0] != source[0] ? 0 : 1;
  return receiver[along] < source[along] ? -distance : distance;
}

std::string header_of(std::size_t bytes, int (*set)(char*, int, std::int32_t),
                      std::initializer_list<std::pair<int, Index>> fields) {
  std::string header(bytes, '\0');
  for (const auto& [position, value] : fields) {
    if (set(header.data(), position, static_cast<std::int32_t>(value)) != SEGY_OK) {
      throw RunError(fmt::format("segyio cannot set the header field at byte {}", position));
    }
  }
  return header;
}

/// Revision 1 has codes for the in-line, cross-line and vertical components, and for pressure.
Index trace_kind(const std::string& field) {
  constexpr Index seismic_data = 1;
  const std::map<std::string, Index> kinds{{"vx", 14}, {"vy", 13}, {"vz", 12}, {"pressure", 11}};
  return kinds.contains(field) ? kinds.at(field) : seismic_data;
}

}  // namespace

GatherHeaders::GatherHeaders(const GatherGeometry& geometry)
    : geometry_(geometry),
      microseconds_(whole_microseconds(geometry.interval)),
      coordinate_units_(finest_units(geometry, {0, 1})),
      depth_units_(finest_units(geometry, {2})) {
  if (geometry.samples < 1 || geometry.receivers.empty()) {
    throw InputError(
        fmt::format("SEG-Y cannot hold an empty record; add receivers, {}", other_cure));
  }
  if (geometry.samples > max_segy_samples) {
    throw InputError(
        fmt::format("SEG-Y holds at most {} samples in a trace, not {}; choose a longer sample "
                    "interval or a shorter record, {}",
                    max_segy_samples, geometry.samples, other_cure));
  }
  for (Index trace = 0; trace < std::ssize(geometry.receivers); ++trace) {
    require_fit(signed_offset(geometry.source_of(trace), geometry.receivers[trace]), "offsets");
  }
  if (!geometry.shots.empty()) {
    bins_.emplace(geometry);
  }
}

std::string GatherHeaders::text() const {
  constexpr std::size_t cards = 40;
  const Triple<double>& source = geometry_.sources.front();
  const std::string& field = geometry_.field;
  const std::string meaning = field.starts_with('v')
                                  ? fmt::format("M/S ALONG {:c}", std::toupper(field.back()))
                                  : "COMPRESSION";
  std::vector<std::string> lines{
      fmt::format("{} {}", gather_title, version),
      fmt::format("{} TRACES, ONE FOR EACH RECEIVER, IN THE ORDER GIVEN",
                  geometry_.receivers.size()),
      fmt::format("{} SAMPLES, {} MICROSECONDS APART, THE FIRST AT TIME 0", geometry_.samples,
                  microseconds_),
      "SAMPLES ARE 4-BYTE IEEE FLOATS, BIG-ENDIAN. POSITIVE IS " + meaning,
      "COORDINATES ARE THE MODEL'S OWN, IN METRES. Z IS DEPTH, POSITIVE DOWNWARDS",
      bins_ ? fmt::format("{} SHOTS, ONE AFTER ANOTHER. MIDPOINT BINS ARE {:.6g} M SQUARE",
                          geometry_.sources.size(), bins_->side())
            : fmt::format("SOURCE AT X {:.10g}, Y {:.10g}, Z {:.10g}", source[0], source[1],
                          source[2]),
      "TRACE HEADER BYTES:",
      "  37-40    HORIZONTAL OFFSET IN WHOLE METRES, NEGATIVE WHERE THE RECEIVER",
      "           IS AT LESS X THAN THE SOURCE, OR AT EQUAL X AND LESS Y",
      "  41-44    RECEIVER ELEVATION, WHICH IS MINUS Z",
      "  49-52    SOURCE DEPTH, WHICH IS Z, BELOW A SURFACE AT ELEVATION 0",
      fmt::format("  69-70    SCALAR: DIVIDE ELEVATION AND DEPTH BY {}", depth_units_),
      fmt::format("  71-72    SCALAR: DIVIDE X AND Y BY {}", coordinate_units_),
      "  73-80    SOURCE X, Y",
      "  81-88    RECEIVER X, Y",
      "  181-188  MIDPOINT X, Y"};
  if (bins_) {
    lines.insert(lines.end(),
                 {"  9-12     SHOT, FROM 1", "  13-16    RECEIVER WITHIN THE SHOT, FROM 1",
                  "  21-24    CDP: THE MIDPOINT'S BIN, FROM 1 AND ALONG X FIRST",
                  "  189-196  THAT BIN'S INLINE, WHICH COUNTS ALONG Y, AND CROSSLINE"});
  }
  lines.resize(cards - 2);
  lines.insert(lines.end(), {"SEG Y REV1", "END TEXTUAL HEADER"});
  std::string text;
  for (std::size_t card = 0; card < cards; ++card) {
    text += fmt::format("C{:2} {:76.76}", card + 1, lines[card]);
  }
  return text;
}

std::string GatherHeaders::binary() const {
  constexpr Index as_recorded = 1;
  constexpr Index metres = 1;
  constexpr Index fixed_length = 1;
  const Index traces =
      bins_ ? std::ranges::count(geometry_.shots, 0) : std::ssize(geometry_.receivers);
  // Readers count the traces from the file's size, so a count that does not fit is left out.
  const Index stated_traces = traces <= std::numeric_limits<std::int16_t>::max() ? traces : 0;
  std::string header = header_of(SEGY_BINARY_HEADER_SIZE, segy_set_bfield,
                                 {{SEGY_BIN_JOB_ID, 1},
                                  {SEGY_BIN_LINE_NUMBER, 1},
                                  {SEGY_BIN_REEL_NUMBER, 1},
                                  {SEGY_BIN_TRACES, stated_traces},
                                  {SEGY_BIN_INTERVAL, microseconds_},
                                  {SEGY_BIN_INTERVAL_ORIG, microseconds_},
                                  {SEGY_BIN_SAMPLES, geometry_.samples},
                                  {SEGY_BIN_SAMPLES_ORIG, geometry_.samples},
                                  {SEGY_BIN_FORMAT, SEGY_IEEE_FLOAT_4_BYTE},
                                  {SEGY_BIN_ENSEMBLE_FOLD, 1},
                                  {SEGY_BIN_SORTING_CODE, as_recorded},
                                  {SEGY_BIN_MEASUREMENT_SYSTEM, metres},
                                  {SEGY_BIN_TRACE_FLAG, fixed_length}});
  // Set by hand, because versions of segyio disagree on this field's width.
  header[SEGY_BIN_SEGY_REVISION - SEGY_BIN_JOB_ID] = 1;
  return header;
}

std::string GatherHeaders::trace(Index receiver) const {
  constexpr Index lengths = 1;
  const Index shot = geometry_.shot_of(receiver);
  const Index first = std::ranges::lower_bound(geometry_.shots, shot) - geometry_.shots.begin();
  const auto [crossline, in_line] =
      bins_ ? bins_->place_of(receiver) : std::array<Index, 2>{-1, -1};
  const Triple<double>& source = geometry_.source_of(receiver);
  const Triple<double>& group = geometry_.receivers[receiver];
  return header_of(SEGY_TRACE_HEADER_SIZE, segy_set_field,
                   {{SEGY_TR_SEQ_LINE, receiver + 1},
                    {SEGY_TR_SEQ_FILE, receiver + 1},
                    {SEGY_TR_FIELD_RECORD, shot + 1},
                    {SEGY_TR_NUMBER_ORIG_FIELD, receiver - first + 1},
                    {SEGY_TR_ENERGY_SOURCE_POINT, shot + 1},
                    {SEGY_TR_ENSEMBLE, bins_ ? bins_->number_of(receiver) : 0},
                    {SEGY_TR_INLINE, in_line + 1},
                    {SEGY_TR_CROSSLINE, crossline + 1},
                    {SEGY_TR_TRACE_ID, trace_kind(geometry_.field)},
                    {SEGY_TR_OFFSET, in_units(signed_offset(source, group), 1)},
                    {SEGY_TR_RECV_GROUP_ELEV, in_units(-group[2], depth_units_)},
                    {SEGY_TR_SOURCE_DEPTH, in_units(source[2], depth_units_)},
                    {SEGY_TR_ELEV_SCALAR, scalar_for(depth_units_)},
                    {SEGY_TR_SOURCE_GROUP_SCALAR, scalar_for(coordinate_units_)},
                    {SEGY_TR_SOURCE_X, in_units(source[0], coordinate_units_)},
                    {SEGY_TR_SOURCE_Y, in_units(source[1], coordinate_units_)},
                    {SEGY_TR_GROUP_X, in_units(group[0], coordinate_units_)},
                    {SEGY_TR_GROUP_Y, in_units(group[1], coordinate_units_)},
                    {SEGY_TR_COORD_UNITS, lengths},
                    {SEGY_TR_SAMPLE_COUNT, geometry_.samples},
                    {SEGY_TR_SAMPLE_INTER, microseconds_},
                    {SEGY_TR_CDP_X, in_units((source[0] + group[0]) / 2, coordinate_units_)},
                    {SEGY_TR_CDP_Y, in_units((source[1] + group[1]) / 2, coordinate_units_)}});
}

}  // namespace spillway::segy
