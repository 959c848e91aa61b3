#include "io/output/pending_file.hpp"

#include <fcntl.h>

#include "core/file_descriptor.hpp"

namespace spillway {

PendingFile::PendingFile(const std::filesystem::path& final_path)
    : final_path_(final_path), path_(pending_path(final_path)) {}

PendingFile::~PendingFile() {
  std::error_code ignored;  // The next run clears what is left.
  std::filesystem::remove(path_, ignored);
}

void PendingFile::commit() {
  FileDescriptor(path_, O_WRONLY).sync();
  std::filesystem::rename(path_, final_path_);
}

void write_whole_file(const std::filesystem::path& path, std::string_view bytes) {
  PendingFile pending(path);
  FileDescriptor(pending.path(), O_WRONLY | O_CREAT | O_TRUNC).append(bytes);
  pending.commit();
}

}  // namespace spillway
