#include "io/output/folder_lock.hpp"

#include <cerrno>

#include <fcntl.h>
#include <fmt/format.h>

#include "core/errors.hpp"

namespace spillway {

FolderLock::FolderLock(const std::filesystem::path& folder) {
  // A run that ends between the opening and the locking takes its file with it.
  do {
    file_.emplace(folder / ".spillway.lock", O_RDWR | O_CREAT);
    struct flock whole {};
    whole.l_type = F_WRLCK;
    whole.l_whence = SEEK_SET;
    held_ = fcntl(file_->get(), F_SETLK, &whole) == 0;
    if (!held_ && (errno == EAGAIN || errno == EACCES)) {
      throw InputError(fmt::format(
          "another run is writing to {}; wait for it, or choose another folder", folder.string()));
    }
  } while (held_ && !in_place());
}

FolderLock::~FolderLock() {
  if (in_place()) {
    std::error_code ignored;  // A file that is left holds no lock.
    std::filesystem::remove(file_->path(), ignored);
  }
}

}  // namespace spillway
