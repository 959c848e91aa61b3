#include "io/output/pending_file.hpp"

#include <cerrno>
#include <cstdio>

#include <fcntl.h>
#include <unistd.h>

namespace spillway {

PendingFile::PendingFile(const std::filesystem::path& final_path)
    : folder_(final_path.has_parent_path() ? final_path.parent_path() : ".", O_PATH | O_DIRECTORY),
      final_name_(final_path.filename()),
      path_(pending_path(final_path)) {}

PendingFile::~PendingFile() {
  // The next run clears what is left.
  static_cast<void>(unlinkat(folder_.get(), path_.filename().c_str(), 0));
}

void PendingFile::commit() {
  const FileDescriptor file(folder_, path_.filename(), O_WRONLY);
  file.sync();
  if (renameat(folder_.get(), path_.filename().c_str(), folder_.get(), final_name_.c_str()) != 0) {
    file.fail("rename", errno);
  }
}

void write_whole_file(const std::filesystem::path& path, std::string_view bytes) {
  PendingFile pending(path);
  FileDescriptor(pending.path(), O_WRONLY | O_CREAT | O_TRUNC).append(bytes);
  pending.commit();
}

}  // namespace spillway
