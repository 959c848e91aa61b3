#include "io/deck/schema.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

namespace spillway {
namespace {

/// The schema and all of its parts, but not those of its keys.
std::vector<const Schema*> with_parts(const Schema& whole) {
  std::vector<const Schema*> all{&whole};
  for (std::size_t next = 0; next < all.size(); ++next) {
    for (const Schema& part : all[next]->parts) {
      all.push_back(&part);
    }
  }
  return all;
}

}  // namespace

Schema Schema::titled(std::string_view name, std::string_view explanation) const {
  Schema copy = *this;
  copy.title = name;
  copy.meaning = explanation;
  return copy;
}

Schema Schema::with(const Keys& more) const {
  Schema copy = *this;
  copy.keys.insert(copy.keys.end(), more.begin(), more.end());
  return copy;
}

KeyList Schema::names() const {
  KeyList all;
  for (const Schema* part : with_parts(*this)) {
    for (const Key& key : part->keys) {
      if (std::ranges::count(all, key.name) == 0) {
        all.push_back(key.name);
      }
    }
  }
  return all;
}

KeyList Schema::choices() const {
  KeyList all;
  for (const Schema* part : with_parts(*this)) {
    all.insert(all.end(), part->options.begin(), part->options.end());
  }
  return all;
}

const Schema& Schema::operator[](std::string_view name) const {
  for (const Schema* part : with_parts(*this)) {
    if (const auto key = std::ranges::find(part->keys, name, &Key::name); key != part->keys.end()) {
      return key->schema;
    }
  }
  throw std::logic_error(fmt::format("the key '{}' is not declared", name));
}

KeyList Schema::types() const {
  KeyList all;
  for (const Schema& part : parts) {
    if (!part.keys.empty()) {
      all.push_back(part["type"].options.front());
    }
  }
  return all;
}

const Schema& Schema::of_type(std::string_view type) const {
  for (const Schema& part : parts) {
    if (!part.keys.empty() && part.keys.front().schema.options == KeyList{type}) {
      return part;
    }
  }
  throw std::logic_error(fmt::format("the type '{}' is not declared", type));
}

namespace schema {

Schema number() {
  return {.kind = Schema::Kind::number};
}

Schema integer() {
  return {.kind = Schema::Kind::integer};
}

Schema boolean() {
  return {.kind = Schema::Kind::boolean};
}

Schema text() {
  return {.kind = Schema::Kind::text};
}

Schema choice(KeyList options) {
  return {.kind = Schema::Kind::choice, .options = std::move(options)};
}

Schema list(Schema item, std::size_t length) {
  return {.kind = Schema::Kind::list, .parts = {std::move(item)}, .length = length};
}

Schema table(Keys keys) {
  return {.kind = Schema::Kind::table, .keys = std::move(keys)};
}

Schema named_values(Schema value) {
  return {.kind = Schema::Kind::named_values, .parts = {std::move(value)}};
}

Schema either(std::vector<Schema> alternatives) {
  return {.kind = Schema::Kind::either, .parts = std::move(alternatives)};
}

Schema of_type(std::string_view type, std::string_view meaning, const Keys& keys) {
  return table({{"type", choice({type}), meaning}}).with(keys);
}

Schema triple() {
  return list(number(), 3);
}

Schema number_or_formula() {
  return either({number(), text()});
}

}  // namespace schema
}  // namespace spillway
