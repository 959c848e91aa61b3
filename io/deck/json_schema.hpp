#pragma once

#include "io/deck/schema.hpp"

namespace spillway {

/// A JSON Schema, of draft 7, for a document that is one of these tables. The first key of each is
/// the one that tells it from the others.
std::string json_schema(const std::vector<Schema>& decks);

}  // namespace spillway
