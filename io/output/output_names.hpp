#pragma once

#include <optional>
#include <string>

#include "core/range.hpp"

namespace spillway::output_names {

inline constexpr const char* final_field = "final.h5";
inline constexpr const char* series = "fields.xdmf";
inline constexpr const char* receivers = "receivers.h5";

inline constexpr const char* gather_picture = "gather.png";
inline constexpr const char* probe_table = "probe_history.csv";
inline constexpr const char* probe_table_start = "sample,time";
inline constexpr const char* probe_picture = "probe_history.png";
inline constexpr const char* peak_field = "peak.h5";
inline constexpr const char* peak_picture = "peak.png";
inline constexpr const char* statistics = "statistics.h5";
inline constexpr const char* statistics_picture = "statistics.png";
inline constexpr const char* gradient = "gradient.h5";
inline constexpr const char* model = "model.png";
inline constexpr const char* model_sections = "model_sections.json";
/// A plan draws this instead, where a run has drawn another model.
inline constexpr const char* planned_model = "planned_model.png";
inline constexpr const char* history = "history.csv";
inline constexpr const char* preview = "preview.png";
inline constexpr const char* summary = "summary.json";
/// The folder that holds an earlier run's files until this one is done.
inline constexpr const char* previous = "spillway-previous";

/// The fields that have a SEG-Y file each, if the receivers record several.
inline constexpr std::array<std::string_view, 4> gather_fields{"vx", "vy", "vz", "pressure"};
/// With no `field`, it is the only one.
std::string gather_segy(std::string_view field = "");
/// In place of final.h5, where a run solves along several axes.
std::string final_along(int axis);
std::string snapshot(Index step);
std::string checkpoint(Index step);
/// One of the two above.
using Numbered = std::string (*)(Index step);

/// The step in a name of that kind.
std::optional<Index> step_in(const std::string& name, Numbered kind);
/// The same for either kind.
std::optional<Index> step_in(const std::string& name);

/// The file that holds the sum of a survey's gradients over some shots, until all are done.
std::string partial_sum(Range shots);
std::optional<Range> shots_in(const std::string& name);
/// The folder in which one part of a survey runs.
std::string survey_part(Index number);
std::optional<Index> part_in(const std::string& name);

/// The XDMF file that describes an HDF5 file alone.
std::string description_of(const std::string& name);

bool is_always_written(const std::string& name);
/// Whether some run writes a file of this name, whole or pending.
bool is_known(const std::string& whole_or_pending);

}  // namespace spillway::output_names
