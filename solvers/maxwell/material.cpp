#include "solvers/maxwell/material.hpp"

#include <numbers>

#include <fmt/format.h>

#include "solvers/maxwell/keys.hpp"

namespace spillway::maxwell {
namespace {

Pole read_pole(const DeckValue& table, Pole::Kind kind) {
  constexpr double fastest = 1e24;
  constexpr double strongest = 1e12;
  const auto strength = [&] {
    return bounded(table["strength"], table["strength"].non_negative(), strongest);
  };
  table.allow_only(material_keys()[Pole::kind_names[kind]]);
  if (kind == Pole::debye) {
    return {table, kind, strength(), std::min(1 / table["time"].positive(), fastest)};
  }
  const double omega =
      2 * std::numbers::pi * bounded(table["frequency"], table["frequency"].positive(), fastest);
  const double damping = bounded(table["damping"], table["damping"].non_negative(), fastest);
  return kind == Pole::drude ? Pole{table, kind, omega * omega, damping}
                             : Pole{table, kind, strength(), damping, omega};
}

std::vector<Pole> read_poles(const DeckValue& table) {
  constexpr std::size_t most_of_a_kind = 16;
  constexpr std::array forms{"{ strength = 75.2, time = 9.2e-12 }",
                             "{ frequency = 2e15, damping = 1e14 }",
                             "{ strength = 2, frequency = 5e14, damping = 1e13 }"};
  std::vector<Pole> poles;
  for (const Pole::Kind kind : {Pole::debye, Pole::drude, Pole::lorentz}) {
    const DeckValue key = table[Pole::kind_names[kind]];
    if (!key) {
      continue;
    }
    const std::vector<DeckValue> tables = key.is_list() ? key.list() : std::vector{key};
    if (tables.size() > most_of_a_kind) {
      key.refuse(fmt::format("a material may have at most {} of these; fit fewer", most_of_a_kind));
    }
    for (const DeckValue& own : tables) {
      if (!own.is_table()) {
        own.expected(fmt::format("a list of poles, such as [{}]", forms[kind]));
      }
      if (const Pole pole = read_pole(own, kind); pole.strength > 0) {
        poles.push_back(pole);
      }
    }
  }
  return poles;
}

}  // namespace

std::complex<double> Pole::susceptibility(double omega) const {
  using Complex = std::complex<double>;
  if (kind == debye) {
    return strength / Complex(1, -omega / damping);
  }
  const double square = resonance * resonance;
  // The least loss keeps it finite at a resonance.
  return strength * (kind == lorentz ? square : 1) /
         Complex(square - omega * omega, -omega * std::max(damping, 1e-9 * omega));
}

double Pole::speed() const {
  return std::max({damping, resonance, kind == drude ? std::sqrt(strength) : 0});
}

double bounded(const DeckValue& key, double value, double most) {
  if (value > most) {
    key.refuse(fmt::format("{:g} is more than the limit of {:g}; check the units", value, most));
  }
  return value;
}

void check_least(const DeckValue& key, const Property& property, double least) {
  if (least < property.least) {
    key.refuse(fmt::format("{:g} is too small: {}", least, property.cure));
  }
  if (property.is_relative() && least < 0.99) {
    key.warn(fmt::format("{:g} lets waves outrun light, and so shortens the step: {}", least,
                         property.cure));
  }
}

Material read_material(const DeckValue& table, int label, bool has_fields) {
  Material material{table, {.label = label}};
  if (table["perfect_conductor"] && table["perfect_conductor"].boolean()) {
    for (const std::string_view name : material_keys().names()) {
      if (name != "perfect_conductor" && table[name]) {
        table[name].refuse("a perfect conductor has no other properties; remove one of the keys");
      }
    }
    material.matter.permittivity = HUGE_VAL;
    return material;
  }
  for (const Property& property : properties) {
    if (const DeckValue key = table[property.key]; key && (key.is_number() || !has_fields)) {
      check_least(key, property, key.number());
      material.matter.*property.member = bounded(key, key.number(), Property::most);
    }
  }
  material.poles = read_poles(table);
  return material;
}

}  // namespace spillway::maxwell
