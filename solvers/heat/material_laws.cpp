#include "solvers/heat/material_laws.hpp"

#include <cmath>

#include <fmt/format.h>

#include "solvers/heat/keys.hpp"
#include "solvers/sections/shapes.hpp"

namespace spillway::heat {
namespace {

Property constant_property(const DeckValue& key, double value) {
  return {key, Expression(fmt::format("{}", value), {"T"})};
}

Property read_property(const DeckValue& key, bool may_be_zero) {
  if (!key.is_text()) {
    return constant_property(key, may_be_zero ? key.non_negative() : key.positive());
  }
  const std::string text = read_formula(key, "T");
  Property property{key, key.blame([&] { return Expression(text, {"T"}); })};
  if (const double value = property.at(0);
      !property.varies() && !(std::isfinite(value) && (value > 0 || (may_be_zero && value == 0)))) {
    key.refuse(fmt::format("it comes to {}; give a positive number, or a formula in T", value));
  }
  return property;
}

std::optional<Melting> read_melting(const DeckValue& table) {
  if (!table["latent_heat"]) {
    for (const char* name : {"solidus", "liquidus"}) {
      if (table[name]) {
        table[name].refuse("it needs latent_heat, in J/m^3; add that, or remove this");
      }
    }
    return std::nullopt;
  }
  for (const char* name : {"solidus", "liquidus"}) {
    if (!table[name]) {
      table[name].refuse(
          "missing; latent_heat needs solidus and liquidus, which are equal for a pure substance");
    }
  }
  const Melting melting{table["latent_heat"].non_negative(), table["solidus"].number(),
                        table["liquidus"].number()};
  if (melting.liquidus < melting.solidus) {
    table["liquidus"].refuse("it is below the solidus; exchange them");
  }
  return melting.latent_heat > 0 ? std::optional(melting) : std::nullopt;
}

}  // namespace

bool MaterialLaws::conducts() const {
  return std::ranges::any_of(conductivity,
                             [](const Property& one) { return one.varies() || one.at(0) > 0; });
}

bool MaterialLaws::varies() const {
  return melting || heat_capacity.varies() || std::ranges::any_of(conductivity, &Property::varies);
}

bool MaterialLaws::is_plain() const {
  return !varies() && std::ranges::all_of(conductivity, [this](const Property& one) {
    return one.at(0) == conductivity[0].at(0);
  });
}

std::vector<MaterialLaws> read_material_laws(const std::vector<DeckValue>& tables, bool steady) {
  std::vector<MaterialLaws> materials;
  for (const DeckValue& table : tables) {
    const DeckValue key = table["conductivity"];
    MaterialLaws& laws = materials.emplace_back(
        MaterialLaws{table, {}, constant_property(table["heat_capacity"], 1), read_melting(table)});
    for (const DeckValue& along : key.is_list() ? key.list(3, "[x, y, z]") : std::vector(3, key)) {
      laws.conductivity.push_back(read_property(along, true));
    }
  }
  const bool has_matter = std::ranges::any_of(materials, &MaterialLaws::conducts);
  for (MaterialLaws& laws : materials) {
    const DeckValue key = laws.table["heat_capacity"];
    const bool is_needed = !steady && (laws.conducts() || !has_matter);
    if (key || is_needed) {
      const Property given = read_property(key, false);
      laws.heat_capacity = is_needed || !given.varies() ? given : laws.heat_capacity;
    }
    laws.melting = is_needed ? laws.melting : std::nullopt;
  }
  return materials;
}

std::vector<double> read_contacts(const DeckValue& list,
                                  const std::vector<MaterialLaws>& materials) {
  if (!list) {
    return {};
  }
  if (!list.is_list()) {
    list.refuse("write each as [[contact]], with double brackets");
  }
  const std::size_t count = materials.size();
  std::vector<DeckValue> tables;
  std::ranges::transform(materials, std::back_inserter(tables), &MaterialLaws::table);
  std::vector<double> resistances(count * count);
  std::vector<bool> is_given(count * count);
  for (const DeckValue& contact : list.list()) {
    const DeckValue key = contact.allow_only(contact_keys())["between"];
    const std::vector<DeckValue> names = key.list(2, R"(["chip", "lid"])");
    const std::size_t one = read_material_name(names[0], tables);
    const std::size_t other = read_material_name(names[1], tables);
    if (one == other) {
      key.refuse("a contact lies between two materials; give each part a [[material]] of its own");
    }
    if (!materials[one].conducts() || !materials[other].conducts()) {
      key.refuse("one of them is void; boundary.exposed says what crosses from matter to void");
    }
    if (is_given[one * count + other]) {
      key.refuse(
          "an earlier [[contact]] lies between the same two; keep one, with the sum of their "
          "resistances");
    }
    for (const std::size_t place : {one * count + other, other * count + one}) {
      resistances[place] = contact["resistance"].non_negative();
      is_given[place] = true;
    }
  }
  return resistances;
}

}  // namespace spillway::heat
