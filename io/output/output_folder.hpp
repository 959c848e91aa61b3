#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/range.hpp"
#include "io/output/folder_lock.hpp"

namespace spillway {

namespace output_names {
inline constexpr const char* final_field = "final.h5";
inline constexpr const char* series = "fields.xdmf";
inline constexpr const char* receivers = "receivers.h5";
inline constexpr const char* gather_segy = "gather.sgy";
inline constexpr const char* gather_picture = "gather.png";
inline constexpr const char* peak_field = "peak.h5";
inline constexpr const char* peak_picture = "peak.png";
inline constexpr const char* history = "history.csv";
inline constexpr const char* preview = "preview.png";
inline constexpr const char* summary = "summary.json";
/// In place of final.h5, where a run solves along several axes.
std::string final_along(int axis);
std::string snapshot(Index step);
std::string checkpoint(Index step);
/// One of the two above.
using Numbered = std::string (*)(Index step);
}  // namespace output_names

/// `path`, or the nearest folder above it that exists.
std::filesystem::path nearest_existing(const std::filesystem::path& path);

/// Throws InputError unless a file or folder could be created at `path`. Changes nothing.
void check_creatable(const std::filesystem::path& path);

/// The folder that a run writes to. Until `claim`, nothing in it is touched.
class OutputFolder {
 public:
  explicit OutputFolder(std::filesystem::path path) : path_(std::move(path)) {}

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  /// Throws InputError if the folder cannot be written, if another run is using it, or if
  /// clearing it would destroy one of `inputs`.
  void check(const std::vector<std::filesystem::path>& inputs);
  /// Counting the files of an earlier run.
  Index free_bytes() const;
  /// Creates the folder and removes an earlier run's files, but for the snapshots and checkpoints
  /// up to `resumed_step` and a resumed run's earlier axes. Others' files stay.
  void claim(std::optional<Index> resumed_step);
  bool claimed() const { return claimed_; }
  bool locked() const { return lock_ && lock_->held(); }

  /// The steps for which the folder has a whole file of that kind, in order.
  std::vector<Index> steps_of(output_names::Numbered kind) const;

  /// Whether a run writes, and so also removes, files of this name.
  static bool is_output_name(std::string name);

 private:
  std::vector<std::filesystem::path> earlier_files() const;
  void lock();

  std::filesystem::path path_;
  std::optional<FolderLock> lock_;
  bool claimed_ = false;
};

}  // namespace spillway
