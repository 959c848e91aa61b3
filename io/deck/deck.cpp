#include "io/deck/deck.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <regex>
#include <sstream>

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/deck/contents.hpp"

namespace spillway {
namespace {

constexpr Index max_deck_bytes = Index{4} << 20;
constexpr Index max_key_parts = 500;
constexpr std::size_t max_override_key_length = 200;

std::string read_text(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string text(max_deck_bytes + 1, '\0');
  stream.read(text.data(), std::ssize(text));
  if (!stream.is_open() || stream.bad()) {
    throw InputError(fmt::format("{}: cannot read the deck: {}; give the path of a TOML file",
                                 file.string(), std::strerror(errno)));
  }
  text.resize(stream.gcount());
  return text;
}

/// toml++ limits the nesting of values, but follows a dotted key until the stack overflows.
void refuse_deep_keys(const std::string& text, const std::string& source) {
  Index line = 1;
  Index dots = 0;
  for (const char character : text) {
    dots = character == '\n' || character == ',' ? 0 : dots + (character == '.' ? 1 : 0);
    if (dots > max_key_parts) {
      throw InputError(
          fmt::format("{}:{}: more than {} dots in a row of keys or numbers; shorten it", source,
                      line, max_key_parts));
    }
    line += character == '\n' ? 1 : 0;
  }
}

toml::table parse_deck(const std::filesystem::path& file, const std::string& text) {
  if (std::ssize(text) > max_deck_bytes) {
    throw InputError(
        fmt::format("{}: a deck may have at most {}; keep fields in files of their own",
                    file.string(), format_bytes(max_deck_bytes)));
  }
  refuse_deep_keys(text, file.string());
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format(
        "{}:{}: {}. A deck is TOML, saved as UTF-8: key = value, with text in \"straight quotes\" "
        "and a point in decimals",
        file.string(), error.source().begin.line, error.description()));
  }
}

/// Shells strip quotes, so whatever is not a TOML value is text.
toml::table parse_override_value(const std::string& text) {
  refuse_deep_keys(text, "command line");
  try {
    if (toml::table parsed = toml::parse("value = " + text); parsed.size() == 1) {
      return parsed;
    }
  } catch (const toml::parse_error&) {
    // Text, as below.
  }
  return toml::table{{"value", text}};
}

bool lies_within(const std::string& key, const std::string& outer) {
  return key == outer || key.starts_with(outer + ".") || key.starts_with(outer + "[");
}

/// Makes way for an override of `key`. One that only edits a part of an existing key removes none.
void remove_alternatives(DeckContents& deck, const std::string& key,
                         const Deck::Alternatives& group) {
  const std::string table = key.substr(0, key.find('.'));
  toml::table* keys = deck.table.at_path(table).as_table();
  const auto path_of = [&](std::string_view name) { return fmt::format("{}.{}", table, name); };
  const auto is_set = [&](std::string_view name) {
    return key == path_of(name) || (lies_within(key, path_of(name)) && !keys->contains(name));
  };
  if (keys == nullptr || !lies_within(table, std::string(group.section)) ||
      std::ranges::none_of(group.names, is_set)) {
    return;
  }
  for (const std::string_view name : group.names) {
    const auto overrides_it = [&](const auto& entry) {
      return lies_within(entry.first, path_of(name));
    };
    if (!lies_within(key, path_of(name)) && std::ranges::none_of(deck.overrides, overrides_it)) {
      keys->erase(name);
    }
  }
}

void remove_key(DeckContents& deck, const std::string& key) {
  if (key.ends_with(']')) {
    throw InputError(fmt::format("overrides: {}: give the list without that entry", key));
  }
  const std::size_t name = key.rfind('.') + 1;
  if (toml::node* parent = deck.find(name > 0 ? key.substr(0, name - 1) : "");
      parent != nullptr && parent->is_table()) {
    parent->as_table()->erase(key.substr(name));
  }
}

bool is_override_key(const std::string& key) {
  static const std::regex key_form(R"([\w-]+(\.[\w-]+|\[\d{1,9}\])*)");
  return key.size() <= max_override_key_length && std::regex_match(key, key_form);
}

/// The key of a "key=value", and its value as it was typed.
std::pair<std::string, std::string> split_override(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  std::string key = setting.substr(0, equals);
  std::erase(key, ' ');
  if (equals == std::string::npos || !is_override_key(key)) {
    throw InputError(fmt::format(
        "command line: '{}' is not an override; write key=value, such as time.steps=100 or "
        "'material[0].conductivity=2'",
        setting));
  }
  return {key, setting.substr(equals + 1)};
}

/// Checkpoints keep this text, so it must not change.
std::string plain_text(const toml::node& node) {
  if (const toml::array* list = node.as_array()) {
    std::string text;
    for (const toml::node& item : *list) {
      text += (text.empty() ? "" : ", ") + plain_text(item);
    }
    return "[" + text + "]";
  }
  if (node.is_boolean()) {
    return node.value_or(false) ? "true" : "false";
  }
  if (node.is_number()) {
    return fmt::format("{}", node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                               : node.as_floating_point()->get());
  }
  return node.value_or(std::string());
}

void flatten(const toml::node& node, const std::string& key,
             std::map<std::string, std::string>& values) {
  if (const toml::table* table = node.as_table()) {
    for (const auto& [name, child] : *table) {
      flatten(child, fmt::format("{}{}{}", key, key.empty() ? "" : ".", name.str()), values);
    }
  } else if (node.is_array_of_tables()) {
    for (std::size_t i = 0; i < node.as_array()->size(); ++i) {
      flatten(*node.as_array()->get(i), fmt::format("{}[{}]", key, i), values);
    }
  } else {
    values[key] = plain_text(node);
  }
}

}  // namespace

void DeckContents::assign(const std::string& key, const toml::node& value) {
  const toml::path path(key);
  const toml::table empty_table;
  toml::node* parent = &table;
  for (std::size_t depth = 0; depth < path.size(); ++depth) {
    const bool last = depth + 1 == path.size();
    const toml::path_component& part = path[depth];
    toml::array* list = parent->as_array();
    if (part.type() == toml::path_component_type::key && parent->is_table()) {
      toml::table& keys = *parent->as_table();
      const toml::node* old = keys.get(part.key());
      if (last || old == nullptr || old->is_value()) {
        keys.insert_or_assign(part.key(), last ? value : empty_table);
      }
      parent = keys.get(part.key());
    } else if (part.type() != toml::path_component_type::key && list != nullptr &&
               part.index() < list->size()) {
      if (last) {
        list->replace(list->cbegin() + static_cast<std::ptrdiff_t>(part.index()), value);
      }
      parent = list->get(part.index());
    } else {
      throw InputError(fmt::format(
          "command line: {}: the deck has no such entry; name one of a list by its position from "
          "0, as in 'material[0].conductivity'",
          key));
    }
  }
}

Deck::Deck(const std::filesystem::path& file, const std::vector<std::string>& overrides,
           const std::vector<Alternatives>& alternatives, const DeckRequest& request)
    : contents_(std::make_unique<DeckContents>(DeckContents{
          file, parse_deck(file, request.text ? *request.text : read_text(file)), request})) {
  const auto apply = [&](const std::string& key, const toml::node& value, const std::string& text) {
    for (const Alternatives& group : alternatives) {
      remove_alternatives(*contents_, key, group);
    }
    contents_->assign(key, value);
    contents_->overrides[key] = text;
  };
  for (const std::string& setting : overrides) {
    const auto [key, text] = split_override(setting);
    apply(key, *parse_override_value(text).get("value"), text);
  }
  for (const auto& [key, document] : request.overrides) {
    if (!is_override_key(key)) {
      throw InputError(fmt::format(
          "overrides: '{}' is not a key; write one such as time.steps or material[0].conductivity",
          key));
    }
    const toml::table parsed = parse_deck("overrides", document);
    if (const toml::node* value = parsed.get("value")) {
      apply(key, *value, plain_text(*value));
    } else {
      remove_key(*contents_, key);
    }
  }
}

Deck::~Deck() = default;

std::string Deck::resolved() const {
  std::ostringstream text;
  text << contents_->table << '\n';
  return text.str();
}

Deck::Values Deck::values() const {
  Values values;
  flatten(contents_->table, "", values);
  return values;
}

const Deck::Values& Deck::choices() const {
  return contents_->choices;
}

void Deck::continue_from(Values earlier) {
  contents_->earlier = std::move(earlier);
}

const std::filesystem::path& Deck::file() const {
  return contents_->file;
}

const std::map<std::string, std::vector<std::filesystem::path>>& Deck::inputs() const {
  return contents_->inputs;
}

const std::map<std::string, std::shared_ptr<const LentArray>>& Deck::lent_inputs() const {
  return contents_->lent_inputs;
}

const std::vector<std::string>& Deck::warnings() const {
  return contents_->warnings;
}

const std::vector<std::string>& Deck::notes() const {
  return contents_->notes;
}

}  // namespace spillway
