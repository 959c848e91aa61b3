#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <vector>

#include "io/output/folder_lock.hpp"
#include "io/output/output_names.hpp"

namespace spillway {

/// `path`, or the nearest folder above it that exists.
std::filesystem::path nearest_existing(const std::filesystem::path& path);

/// Throws InputError unless a file or folder could be created at `path`. Changes nothing.
void check_creatable(const std::filesystem::path& path);

using NameTest = std::function<bool(const std::string& name)>;

/// The folder that a run writes to. Until `claim`, nothing in it is touched, and files that are not
/// Spillway's never are.
class OutputFolder {
 public:
  using Files = std::vector<std::filesystem::path>;

  explicit OutputFolder(std::filesystem::path path) : path_(std::move(path)) {}

  const std::filesystem::path& path() const { return path_; }
  /// Confirms the claim first.
  std::filesystem::path operator/(const std::string& name) const;

  /// Keeps other runs out, if the folder exists. Throws InputError if it cannot be written, or if
  /// another run is using it.
  void hold();
  bool held() const { return lock_ && lock_->in_place(); }
  /// False too where the file system has no locks.
  bool locked() const { return lock_ && lock_->held(); }

  /// What earlier runs wrote here, with what they set aside.
  Files own_files() const;
  /// What bears the name of an output, but is someone else's.
  Files foreign_files() const;
  /// The steps for which the folder has a whole file of that kind, in order.
  std::vector<Index> steps_of(output_names::Numbered kind) const;
  /// The folders in it of a survey's parts.
  Files parts() const;
  /// Whether the last run here reached its end.
  bool finished() const;
  /// Counting the own files.
  Index free_bytes() const;

  /// What would lie set aside after `claim`. A resumed run has `continued` files, which stay.
  Index preserved_bytes(const NameTest& continued) const;
  /// Clears the folder, which must be held, of earlier runs' files, but for the `continued` ones.
  /// With `preserve`, the last results go into a folder of their own instead, until
  /// `drop_previous`.
  void claim(const NameTest& continued, bool preserve);
  bool claimed() const { return history_.has_value(); }
  /// False if the claimed folder has been removed, or has passed to another run.
  bool claim_stands() const;
  /// Throws RunError in that case.
  void confirm_claim() const;
  void drop_previous() const;
  /// Removes those folders, but for anything of the user's.
  void drop_parts() const;

 private:
  bool is_own(const std::filesystem::path& file) const;
  Files own_files_in(const std::filesystem::path& folder) const;
  /// The files that a run replaces, the summary and checkpoints first.
  Files outdated(const NameTest& continued) const;
  bool sets_aside(const NameTest& continued) const;
  void remove_own(const std::filesystem::path& folder) const;

  std::filesystem::path path_;
  std::filesystem::path previous_ = path_ / output_names::previous;
  std::optional<FolderLock> lock_;
  std::optional<FileDescriptor> history_;
  /// Kept until the claim, since judging a file means reading it.
  mutable std::map<std::filesystem::path, bool> judged_;
};

}  // namespace spillway
