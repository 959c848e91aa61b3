#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spillway {

using KeyList = std::vector<std::string_view>;

struct Key;
using Keys = std::vector<Key>;

/// What a value in a deck may be. Readers take their keys and choices from it, and so do editors
/// and the manual, by way of `json_schema`.
struct Schema {
  enum class Kind { number, integer, boolean, text, choice, list, table, named_values, either };

  Kind kind = Kind::table;
  KeyList options;            ///< Of a choice.
  Keys keys;                  ///< Of a table.
  std::vector<Schema> parts;  ///< The alternatives, or the one schema of all items or named values.
  std::size_t length = 0;     ///< Of a list, unless it may have any.
  std::string_view title;     ///< One that has a title is described once, and referred to by that.
  std::string_view meaning;

  Schema titled(std::string_view name, std::string_view explanation) const;
  /// This table with more keys.
  Schema with(const Keys& more) const;

  // These look through lists, named values and alternatives.
  /// The keys of its tables, once each.
  KeyList names() const;
  KeyList choices() const;
  /// The schema of one of those keys.
  const Schema& operator[](std::string_view name) const;
  /// Of the alternatives that `schema::of_type` made.
  KeyList types() const;
  const Schema& of_type(std::string_view type) const;
};

struct Key {
  std::string_view name;
  Schema schema;
  std::string_view meaning;
  std::string_view usual;  ///< The default, in words or as a deck would have it.
};

namespace schema {

Schema number();
Schema integer();
Schema boolean();
Schema text();
Schema choice(KeyList options);
Schema list(Schema item, std::size_t length = 0);
Schema table(Keys keys);
/// A table whose keys the user names.
Schema named_values(Schema value);
Schema either(std::vector<Schema> alternatives);
/// A table that its key `type` tells from the other alternatives.
Schema of_type(std::string_view type, std::string_view meaning, const Keys& keys);

/// Three numbers.
Schema triple();
Schema number_or_formula();

}  // namespace schema
}  // namespace spillway
