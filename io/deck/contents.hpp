#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <toml++/toml.h>

#include "io/deck/deck.hpp"

namespace spillway {

/// What a Deck and its values share; kept apart so that their users need not compile toml++.
struct DeckContents {
  std::filesystem::path file;
  toml::table table;
  DeckRequest request;
  std::map<std::string, std::string> overrides;  ///< Each key's text as it was typed.
  std::map<std::string, std::vector<std::filesystem::path>> inputs;
  std::map<std::string, std::shared_ptr<const LentArray>> lent_inputs;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  std::set<std::string> resolved;
  std::map<std::string, std::string> choices;
  std::optional<std::map<std::string, std::string>> earlier;  ///< Of the run that this resumes.
  std::optional<std::string> trial;  ///< What begins each message, while there is a DeckTrial.
  std::set<std::string> said_in_trials;

  toml::node* find(const std::string& key) {
    return key.empty() ? &table : table.at_path(key).node();
  }

  /// Sets a key, making the tables on the way to it. Throws InputError if that is impossible.
  void assign(const std::string& key, const toml::node& value);

  void resolve(const std::string& key, const toml::node& value) {
    if (trial) {
      return;
    }
    assign(key, value);
    resolved.insert(key);
  }
};

}  // namespace spillway
