#pragma once

#include <nlohmann/json_fwd.hpp>

#include "io/deck/deck.hpp"

// The program that started this one with --caller, as the Python package does. docs/design.md has
// the messages that pass between them.
namespace spillway {

/// Reads the caller's request from a socket, and has this process stopped if the caller ends.
DeckRequest connect_caller(int socket);

bool has_caller();

/// It does nothing where there is no caller, or where that no longer listens.
void tell_caller(std::string_view event, nlohmann::json fields);

}  // namespace spillway
