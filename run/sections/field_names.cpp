#include "run/sections/field_names.hpp"

#include <set>

#include <fmt/format.h>

namespace spillway {
namespace {

std::vector<FieldId> offered_fields(const Equation& equation, bool by_default, bool running) {
  std::vector<FieldId> fields = equation.shown_fields(by_default);
  std::erase_if(fields, [&](FieldId field) {
    return running && equation.fields()[field].lifetime == Lifetime::result;
  });
  return fields;
}

}  // namespace

FieldId read_field_name(const DeckValue& key, const Equation& equation, bool running) {
  const std::vector<FieldId> fields = offered_fields(equation, false, running);
  KeyList names;
  for (const FieldId field : fields) {
    names.emplace_back(equation.fields()[field].name);
  }
  const std::vector<FieldId> usual = offered_fields(equation, true, running);
  return !key && usual.size() == 1 ? usual.front() : fields[key.among(names)];
}

std::vector<FieldId> read_field_names(const DeckValue& key, const Equation& equation,
                                      bool running) {
  std::vector<FieldId> usual = offered_fields(equation, true, running);
  if (!key) {
    return usual;
  }
  if (!key.is_text() && (!key.is_list() || key.list().empty())) {
    key.expected(
        fmt::format("a list of names, such as [\"{}\"]", equation.fields()[usual.front()].name));
  }
  std::set<FieldId> fields;
  for (const DeckValue& name : key.is_list() ? key.list() : std::vector{key}) {
    fields.insert(read_field_name(name, equation, running));
  }
  return {fields.begin(), fields.end()};
}

}  // namespace spillway
