#include "io/deck/json_schema.hpp"

#include <stdexcept>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace spillway {
namespace {

class SchemaWriter {
 public:
  using Json = nlohmann::ordered_json;

  Json describe(const Key& key) {
    Json described = refer_to(key.schema);
    if (described.contains("$ref")) {  // Draft 7 ignores all that stands beside a reference.
      described = {{"allOf", Json::array({described})}};
    }
    described["description"] =
        fmt::format("{}{}{}", key.meaning, key.usual.empty() ? "" : "\n\nDefault: ", key.usual);
    return described;
  }

  const Json& definitions() const { return definitions_; }

 private:
  Json refer_to(const Schema& schema) {
    Json described = spell_out(schema);
    if (schema.title.empty()) {
      return described;
    }
    const std::string title(schema.title);
    described.update({{"title", title}, {"description", schema.meaning}});
    if (*definitions_.emplace(title, Json(described)).first != described) {
      throw std::logic_error(fmt::format("two schemas have the title '{}'", title));
    }
    return {{"$ref", "#/definitions/" + title}};
  }

  Json spell_out(const Schema& schema) {
    using Kind = Schema::Kind;
    Json parts = Json::array();
    for (const Schema& part : schema.parts) {
      parts.push_back(refer_to(part));
    }
    switch (schema.kind) {
      case Kind::number:
        return {{"type", "number"}};
      case Kind::integer:
        return {{"type", "integer"}};
      case Kind::boolean:
        return {{"type", "boolean"}};
      case Kind::text:
        return {{"type", "string"}};
      case Kind::choice:
        return {{"enum", schema.options}};
      case Kind::list:
        return spell_out_list(parts.front(), schema.length);
      case Kind::named_values:
        return {{"type", "object"}, {"additionalProperties", parts.front()}};
      case Kind::either:
        return {{"anyOf", parts}};
      case Kind::table:
        break;
    }
    Json keys = Json::object();
    for (const Key& key : schema.keys) {
      keys[std::string(key.name)] = describe(key);
    }
    return {{"type", "object"}, {"properties", keys}, {"additionalProperties", false}};
  }

  static Json spell_out_list(const Json& item, std::size_t length) {
    Json list{{"type", "array"}, {"items", item}};
    if (length > 0) {
      list.update({{"minItems", length}, {"maxItems", length}});
    }
    return list;
  }

  Json definitions_ = Json::object();
};

}  // namespace

std::string json_schema(const std::vector<Schema>& decks) {
  using Json = SchemaWriter::Json;
  SchemaWriter writer;
  // The forms that each section has, in any deck.
  nlohmann::ordered_map<std::string, std::vector<Json>> forms;
  for (const Schema& deck : decks) {
    for (const Key& key : deck.keys) {
      std::vector<Json>& known = forms[std::string(key.name)];
      if (const Json form = writer.describe(key); std::ranges::count(known, form) == 0) {
        known.push_back(form);
      }
    }
  }
  Json document{{"$schema", "http://json-schema.org/draft-07/schema#"},
                {"title", "Spillway deck"},
                {"type", "object"},
                {"additionalProperties", false}};
  for (const auto& [name, known] : forms) {
    document["properties"][name] = known.size() == 1 ? known.front() : Json{{"anyOf", known}};
  }
  for (const Schema& deck : decks) {
    const Json is_named{{"required", Json::array({deck.keys.front().name})}};
    Json sections = Json::object();
    for (const Key& key : deck.keys) {
      const std::string name(key.name);
      sections[name] = forms[name].size() == 1 ? Json(true) : writer.describe(key);
    }
    document["anyOf"].push_back(is_named);
    document["allOf"].push_back(
        {{"if", is_named}, {"then", {{"properties", sections}, {"additionalProperties", false}}}});
  }
  document["definitions"] = writer.definitions();
  return document.dump(2) + "\n";
}

}  // namespace spillway
