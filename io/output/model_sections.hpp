#pragma once

#include "io/output/preview.hpp"

namespace spillway {

inline constexpr std::string_view model_sections_opening = R"({"spillway_model":1,)";

/// The cuts through a model as JSON, from which figures can draw its outlines. All of the `views`
/// show one quantity, and the first has the sources.
std::string model_sections(const std::vector<Preview>& views);

}  // namespace spillway
