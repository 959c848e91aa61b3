#pragma once

#include <filesystem>
#include <memory>

#include <tiffio.h>

namespace spillway::volume {

/// Owns a libtiff reader. Its errors become refusals, and it prints nothing.
class TiffFile {
 public:
  explicit TiffFile(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  TIFF* get() const { return tiff_.get(); }

  /// Refuses the file, with libtiff's own reason, unless a call succeeded.
  void check(bool succeeded, const std::string& page = "") const;
  /// Makes the directory at this offset the current one.
  void select(std::uint64_t directory);

  /// A tag of the current directory. `T` must be the type that libtiff gives for it.
  template <class T>
  T tag(std::uint32_t name, T absent) const {
    T value{};
    return TIFFGetField(get(), name, &value) == 1 ? value : absent;
  }

 private:
  struct Close {
    void operator()(TIFF* tiff) const { TIFFClose(tiff); }
  };

  std::filesystem::path path_;
  std::unique_ptr<TIFF, Close> tiff_;
};

}  // namespace spillway::volume
