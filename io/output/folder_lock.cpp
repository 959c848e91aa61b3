#include "io/output/folder_lock.hpp"

#include <cerrno>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "core/errors.hpp"

namespace spillway {

FolderLock::FolderLock(const std::filesystem::path& folder) : path_(folder / ".spillway.lock") {
  // A run that ends between the opening and the locking takes its file with it.
  do {
    file_.emplace(path_, O_RDWR | O_CREAT);
    held_ = flock(file_->get(), LOCK_EX | LOCK_NB) == 0;
    if (!held_ && errno == EWOULDBLOCK) {
      throw InputError(fmt::format(
          "another run is writing to {}; wait for it, or choose another folder", folder.string()));
    }
  } while (held_ && !still_named());
}

FolderLock::~FolderLock() {
  std::error_code ignored;  // A file that is left holds no lock.
  std::filesystem::remove(path_, ignored);
}

bool FolderLock::still_named() const {
  struct stat opened {};
  struct stat named {};
  return fstat(file_->get(), &opened) == 0 && stat(path_.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace spillway
