#pragma once

#include "solvers/registry.hpp"

namespace spillway::schema {

const Schema& output();
const Schema& statistic();
const Schema& checkpoint();
const Schema& run();

/// The sections that are no equation's own.
CommonSections common_sections();

}  // namespace spillway::schema
