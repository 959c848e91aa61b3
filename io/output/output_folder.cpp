#include "io/output/output_folder.hpp"

#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "core/errors.hpp"
#include "io/output/ownership.hpp"
#include "io/output/pending_file.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;

OutputFolder::Files files_in(const fs::path& folder, const NameTest& wanted) {
  OutputFolder::Files files;
  if (std::error_code absent; fs::is_directory(folder, absent)) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (wanted(entry.path().filename())) {
        files.push_back(entry.path());
      }
    }
  }
  std::ranges::sort(files);
  return files;
}

Index bytes_in(const OutputFolder::Files& files) {
  std::uintmax_t bytes = 0;
  for (const fs::path& file : files) {
    bytes += fs::is_regular_file(fs::symlink_status(file)) ? fs::file_size(file) : 0;
  }
  return static_cast<Index>(bytes);
}

}  // namespace

fs::path nearest_existing(const fs::path& path) {
  fs::path existing = fs::absolute(path);
  for (std::error_code error; !fs::exists(fs::symlink_status(existing, error));) {
    if (error == std::errc::filename_too_long) {
      throw InputError(fmt::format("{}: {}; choose a shorter one", path.string(), error.message()));
    }
    existing = existing.parent_path();
  }
  return existing;
}

void check_creatable(const fs::path& path) {
  const fs::path folder = nearest_existing((fs::absolute(path) / "").parent_path().parent_path());
  std::error_code ignored;
  if (!fs::is_directory(folder, ignored)) {
    throw InputError(fmt::format("{} is not a folder; choose another place", folder.string()));
  }
  if (access(folder.c_str(), W_OK | X_OK) != 0) {
    throw InputError(fmt::format("cannot write in {}: {}; choose another place", folder.string(),
                                 std::strerror(errno)));
  }
}

fs::path OutputFolder::operator/(const std::string& name) const {
  confirm_claim();
  return path_ / name;
}

void OutputFolder::hold() {
  check_creatable(path_ / output_names::summary);
  if (fs::is_directory(path_) && !held()) {
    lock_.emplace(path_);
    judged_.clear();
  }
}

bool OutputFolder::is_own(const fs::path& file) const {
  if (claimed()) {
    return is_own_output(file);
  }
  const auto [entry, is_new] = judged_.try_emplace(file);
  entry->second = is_new ? is_own_output(file) : entry->second;
  return entry->second;
}

OutputFolder::Files OutputFolder::own_files_in(const fs::path& folder) const {
  Files files = files_in(folder, output_names::is_known);
  std::erase_if(files, [this](const fs::path& file) { return !is_own(file); });
  if (const std::optional<EarlierRun> run = earlier_run(folder);
      run && is_own_trace(folder / run->trace)) {
    files.push_back(folder / run->trace);
  }
  return files;
}

OutputFolder::Files OutputFolder::own_files() const {
  Files files;
  for (const fs::path& folder : {path_, previous_, pending_path(previous_)}) {
    std::ranges::copy(own_files_in(folder), std::back_inserter(files));
  }
  return files;
}

OutputFolder::Files OutputFolder::foreign_files() const {
  Files files = files_in(path_, output_names::is_known);
  std::erase_if(files, [this](const fs::path& file) { return is_own(file); });
  if (const fs::file_status status = fs::symlink_status(previous_);
      fs::exists(status) && !fs::is_directory(status)) {
    files.push_back(previous_);
  }
  return files;
}

std::vector<Index> OutputFolder::steps_of(output_names::Numbered kind) const {
  const auto step_of = [kind](const std::string& name) {
    return output_names::step_in(name, kind);
  };
  std::vector<Index> steps;
  for (const fs::path& file :
       files_in(path_, [&](const std::string& name) { return step_of(name).has_value(); })) {
    if (is_own(file)) {
      steps.push_back(*step_of(file.filename()));
    }
  }
  std::ranges::sort(steps);
  return steps;
}

OutputFolder::Files OutputFolder::parts() const {
  return files_in(path_, [this](const std::string& name) {
    return output_names::part_in(name) && fs::is_directory(path_ / name);
  });
}

bool OutputFolder::finished() const {
  const EarlierRun run = earlier_run(path_).value_or(EarlierRun{});
  // A summary that was put back by hand says nothing of another run's checkpoints.
  const std::vector<Index> steps = steps_of(output_names::checkpoint);
  return run.done && (steps.empty() || steps.back() <= output_names::step_in(run.checkpoint));
}

Index OutputFolder::free_bytes() const {
  constexpr std::uintmax_t plenty = std::uintmax_t{1} << 62;
  return static_cast<Index>(std::min(fs::space(nearest_existing(path_)).available, plenty)) +
         bytes_in(own_files());
}

OutputFolder::Files OutputFolder::outdated(const NameTest& continued) const {
  Files files = own_files_in(path_);
  std::erase_if(files,
                [&](const fs::path& file) { return continued && continued(file.filename()); });
  // They must never vouch for a folder that is half cleared.
  std::stable_partition(files.begin(), files.end(), [](const fs::path& file) {
    return file.filename() == output_names::summary ||
           output_names::step_in(file.filename(), output_names::checkpoint);
  });
  return files;
}

/// An unfinished run's files never displace a finished one's, and a resumed run writes them again.
bool OutputFolder::sets_aside(const NameTest& continued) const {
  return finished() || fs::exists(pending_path(previous_)) ||
         (!continued && own_files_in(previous_).empty());
}

Index OutputFolder::preserved_bytes(const NameTest& continued) const {
  return bytes_in(sets_aside(continued) ? outdated(continued) : own_files_in(previous_));
}

void OutputFolder::claim(const NameTest& continued, bool preserve) {
  const Files files = outdated(continued);
  // The pending name tells the next run to finish a move that was cut short.
  const fs::path moving = pending_path(previous_);
  if (preserve && sets_aside(continued) && (!files.empty() || fs::exists(moving))) {
    fs::create_directory(moving);
    remove_own(previous_);
    for (const fs::path& file : files) {
      if (!fs::is_symlink(file)) {
        fs::rename(file, moving / file.filename());
      }
    }
    for (const fs::path& users : files_in(previous_, [](const std::string&) { return true; })) {
      fs::rename(users, moving / users.filename());
    }
    fs::rename(moving, previous_);
  }
  for (const fs::path& file : files) {
    fs::remove(file);
  }
  if (!preserve) {
    drop_previous();
  }
  history_.emplace(path_ / output_names::history, O_RDONLY | O_CREAT);
}

/// Either file will do, since a user may delete the one or edit the other.
bool OutputFolder::claim_stands() const {
  return !claimed() || lock_->in_place() || history_->still_named();
}

void OutputFolder::confirm_claim() const {
  if (!claim_stands()) {
    throw RunError(
        fmt::format("{} was removed or replaced while this run was writing to it", path_.string()));
  }
}

void OutputFolder::remove_own(const fs::path& folder) const {
  for (const fs::path& file : own_files_in(folder)) {
    fs::remove(file);
  }
  static_cast<void>(rmdir(folder.c_str()));  // It stays if it holds anything of the user's.
}

void OutputFolder::drop_parts() const {
  for (const fs::path& part : parts()) {
    remove_own(part);
  }
}

void OutputFolder::drop_previous() const {
  remove_own(previous_);
  remove_own(pending_path(previous_));
}

}  // namespace spillway
