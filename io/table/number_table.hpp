#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/range.hpp"

// Tables of numbers in text files, as people and spreadsheets save them. A header names the columns
// in any order, among others that are warned of; without one, the file has just the columns wanted.
// Whatever could mean two things throws InputError, with the file, the line and a cure.
namespace spillway {

inline constexpr Index max_table_bytes = Index{32} << 20;

/// What a deck asks of a table of points.
struct PointColumns {
  Triple<bool> needs_axis{true, true, true};
  bool of_sources = false;   ///< They may have a delay and an amplitude, and receivers a name.
  bool has_normals = false;  ///< Sources that are surfaces may each face their own way.
  /// The file's own headings, by the usual ones.
  std::map<std::string, std::string> headings;
  std::optional<Triple<double>> scale;  ///< To metres. With it, a heading may give another unit.
  bool drops_summaries = true;          ///< Rows of means or totals below the points.
};

/// At least one row; all numbers are finite.
struct PositionTable {
  std::vector<Triple<double>> positions;  ///< Metres
  Triple<bool> has_axis{};                ///< Along the others, the positions are 0.
  std::vector<Index> lines;               ///< Of the file, for the caller's own messages.
  std::vector<double> delays;  ///< Seconds. This and the next three are empty if the file has none.
  std::vector<double> amplitudes;
  std::vector<Triple<double>> normals;
  std::vector<std::string> names;
  std::vector<std::string> warnings;
  bool has_summaries = false;  ///< That were left out.
};

PositionTable read_position_table(const std::filesystem::path& path,
                                  const PointColumns& asked = {});

/// At least one row; all numbers are finite.
struct WaveletTable {
  std::vector<double> times;  ///< Seconds, rising but maybe unevenly; empty if the file has none.
  std::vector<double> amplitudes;
  std::vector<std::string> warnings;
};

/// Reads the column amplitude, and time if there is one.
WaveletTable read_wavelet_table(const std::filesystem::path& path);

/// What a deck asks of a table of times and values.
struct HistoryColumns {
  std::string time;  ///< The file's own headings, where those are not empty.
  std::string value;
  bool scales_time = false;  ///< The deck converts them, so a heading may give any unit.
  bool scales_value = false;
};

/// At least one row; all numbers are finite, and times never fall.
struct HistoryTable {
  std::vector<double> times;
  std::vector<double> values;
  std::vector<std::string> warnings;
  std::string unit;  ///< That the values' heading gives, in lower case.
};

HistoryTable read_history_table(const std::filesystem::path& path, const HistoryColumns& asked);

}  // namespace spillway
