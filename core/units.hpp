#pragma once

#include <optional>
#include <string_view>

namespace spillway {

/// The metres in a unit of length, as files spell it: "mm", "micron", "Feet" and so on.
std::optional<double> metres_in(std::string_view unit);

}  // namespace spillway
