#include "io/volume/tiff_file.hpp"

#include <array>
#include <cstdarg>
#include <cstdio>

#include "io/volume/refusal.hpp"

namespace spillway::volume {
namespace {

/// The first error since the last check; later ones only follow from it.
thread_local std::array<char, 256> first_error{};

[[gnu::format(printf, 2, 0)]] void keep_first_error(const char* /*module*/, const char* format,
                                                    std::va_list values) {
  if (first_error[0] == '\0' &&
      std::vsnprintf(first_error.data(), first_error.size(), format, values) < 0) {
    first_error[0] = '\0';
  }
}

}  // namespace

TiffFile::TiffFile(std::filesystem::path path) : path_(std::move(path)) {
  // Handlers for a single file need libtiff 4.5.
  [[maybe_unused]] static const auto old_error_handler = TIFFSetErrorHandler(keep_first_error);
  [[maybe_unused]] static const auto old_warning_handler = TIFFSetWarningHandler(nullptr);
  // "m": a mapped file would stay in memory. "C": divide a page that is one uncompressed strip.
  tiff_.reset(TIFFOpen(path_.c_str(), "rmC"));
  check(tiff_ != nullptr);
}

void TiffFile::check(bool succeeded, const std::string& page) const {
  const std::string reason = first_error.data();
  first_error[0] = '\0';
  if (!succeeded) {
    refuse(path_, "{}cannot be read as TIFF: {}; copy or export it again",
           page.empty() ? "" : page + " ", reason.empty() ? "it is damaged" : reason);
  }
}

void TiffFile::select(std::uint64_t directory) {
  check(TIFFSetSubDirectory(get(), directory) == 1);
}

}  // namespace spillway::volume
