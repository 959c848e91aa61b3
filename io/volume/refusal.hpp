#pragma once

#include <filesystem>
#include <utility>

#include <fmt/format.h>

#include "core/errors.hpp"

namespace spillway::volume {

/// Throws InputError as "file: what is wrong; the cure".
template <class... Values>
[[noreturn]] void refuse(const std::filesystem::path& file, fmt::format_string<Values...> message,
                         Values&&... values) {
  throw InputError(file.string() + ": " + fmt::format(message, std::forward<Values>(values)...));
}

}  // namespace spillway::volume
