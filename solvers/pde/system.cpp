#include "solvers/pde/system.hpp"

#include <fmt/format.h>

#include "solvers/pde/formulas.hpp"
#include "solvers/pde/initial_values.hpp"
#include "solvers/pde/keys.hpp"
#include "solvers/sections/boundary.hpp"
#include "solvers/sections/clock.hpp"
#include "solvers/sections/grid_section.hpp"

namespace spillway::pde {
namespace {

constexpr std::size_t most_fields = 256;
constexpr std::size_t most_names = 4000;

/// The grid takes after the first file among the initial values and the constants.
std::optional<FileOutline> first_file(const DeckValue& section) {
  std::vector<DeckValue> keys;
  for (const std::string& name : Formulas::names_in(section["fields"], most_fields)) {
    keys.push_back(section["fields"][name]["initial"]);
    keys.push_back(section["fields"][name]["initial_rate"]);
  }
  for (const std::string& name : Formulas::names_in(section["constants"], most_names)) {
    keys.push_back(section["constants"][name]);
  }
  const auto file = std::ranges::find_if(keys, &DeckValue::is_table);
  return file == keys.end() ? std::nullopt : field_file_outline(*file);
}

Discretisation read_discretisation(const DeckValue& deck) {
  const DeckValue section = deck["pde"].allow_only(section_keys());
  const DeckValue order = section["order"];
  if (order &&
      (!order.is_number() || (order.number() != 2 && order.number() != 4 && order.number() != 8))) {
    order.expected("2, 4 or 8");
  }
  const std::size_t method =
      section["method"] ? section["method"].choice(section_keys()["method"]) : 0;
  const Grid grid = read_grid(deck["grid"], [&] { return first_file(section); });
  check_time_keys(deck["time"]);
  const DeckValue dt = deck["time"]["dt"];
  if (!dt) {
    dt.refuse("missing; [pde] needs a step. Give any, and `spillway plan` estimates the longest");
  }
  return {grid, order ? static_cast<int>(order.number()) : 2, static_cast<Method>(method),
          dt.positive()};
}

unsigned spanned_axes(const Grid& grid) {
  return (grid.spans(0) ? 1U : 0U) | (grid.spans(1) ? 2U : 0U) | (grid.spans(2) ? 4U : 0U);
}

void declare_field(System& system, Formulas& formulas, const DeckValue& table,
                   const std::string& name) {
  table.allow_only(section_keys()["fields"]);
  if (table["rate"] && table["acceleration"]) {
    table["acceleration"].refuse("a rate is given too; keep one of them");
  }
  if (!table["rate"] && !table["acceleration"]) {
    table["rate"].expected("its rate of change, such as \"laplace(" + name +
                           ")\", or an acceleration");
  }
  if (table["initial_rate"] && table["rate"]) {
    table["initial_rate"].refuse("only a field with an acceleration has one; remove it");
  }
  if (name == "time" || name == "positions" || name == "names") {
    table.refuse(fmt::format("receivers.h5 uses \"{}\" for itself; use another name", name));
  }
  const auto declare = [&](const std::string& own) -> Variable& {
    const TermId term =
        system.terms.leaf(Kind::variable, static_cast<int>(system.variables.size()));
    formulas.declare(own, table, term);
    return system.variables.emplace_back(Variable{own, table, term});
  };
  declare(name).has_velocity = static_cast<bool>(table["acceleration"]);
  if (table["acceleration"]) {
    declare(name + "_rate").is_velocity = true;
  }
}

void declare_names(System& system, Formulas& formulas, const DeckValue& section) {
  const std::vector<std::string> fields = Formulas::names_in(section["fields"], most_fields);
  if (fields.empty()) {
    section["fields"].refuse(
        "there is no field; add [pde.fields.u], with an initial value and a rate");
  }
  for (const std::string& name : fields) {
    declare_field(system, formulas, section["fields"][name], name);
  }
  for (const std::string& name : Formulas::names_in(section["constants"], most_names)) {
    const DeckValue key = section["constants"][name];
    if (key.is_table()) {
      formulas.declare(name, key,
                       system.terms.leaf(Kind::input, static_cast<int>(system.inputs.size())));
      system.inputs.push_back({name, read_field(key, system.grid())});
    } else {
      formulas.declare(name, key);
    }
  }
  for (const std::string& name : Formulas::names_in(section["define"], most_names)) {
    formulas.declare(name, section["define"][name]);
  }
}

void read_equations(System& system, Formulas& formulas, const DeckValue& section) {
  for (const std::string& name : section["constants"].names()) {
    if (system.terms[formulas.term_named(name)].has(of_time | of_variables)) {
      section["constants"][name].refuse(
          "a constant cannot use t or a field; move it to [pde.define]");
    }
  }
  for (std::size_t i = 0; i < system.variables.size(); ++i) {
    Variable& variable = system.variables[i];
    if (variable.has_velocity) {
      variable.rate = system.variables[i + 1].term;
      continue;
    }
    const DeckValue key = variable.table[variable.is_velocity ? "acceleration" : "rate"];
    variable.rate = formulas.read(key);
    system.equations.push_back((variable.is_velocity
                                    ? "d2" + system.variables[i - 1].name + "/dt2 = "
                                    : "d" + variable.name + "/dt = ") +
                               formulas.understood(key));
  }
  for (const std::string& name : section["define"].names()) {
    formulas.term_named(name);
    system.equations.push_back(name + " = " + formulas.understood(section["define"][name]));
  }
  if (system.terms.parts_of(system.rates()).size() > Terms::most_operations) {
    section.refuse(fmt::format("the equations come to more than {} operations; simplify them",
                               Terms::most_operations));
  }
}

Condition read_condition(System& system, Formulas& formulas, const FaceEntry& entry, int face) {
  const std::string_view kind = boundary_keys()["all"].choices()[entry.kind];
  if (kind == "insulated" || kind == "periodic") {
    return {};
  }
  const DeckValue key = entry.table["value"];
  Terms& terms = system.terms;
  const TermId value = formulas.read(key);
  if (terms[value].has(of_variables | of_neighbours)) {
    key.refuse("a face's value cannot use a field or a derivative; use x, y, z, t and constants");
  }
  const int axis = face / 2;
  const double place = place_of_face(system.grid(), face);
  return {kind == "fixed" ? Condition::Given::value : Condition::Given::gradient,
          terms.on_behalf_of(key, [&] {
            return terms.replaced(value, terms.leaf(Kind::position, axis), terms.number(place));
          })};
}

/// By a difference that is far finer than the step.
Condition rate_of(Terms& terms, const Condition& condition, double dt) {
  const double half = dt / 128;
  const TermId time = terms.leaf(Kind::time);
  const auto shifted = [&](double by) {
    return terms.replaced(
        condition.datum, time,
        terms.apply(Operation::max, {terms.sum(time, terms.number(by)), Terms::zero}));
  };
  const TermId span =
      terms.sum(terms.apply(Operation::min, {time, terms.number(half)}), terms.number(half));
  const TermId change = terms.apply(Operation::subtract, {shifted(half), shifted(-half)});
  return {condition.given,
          change == Terms::zero ? change : terms.apply(Operation::divide, {change, span})};
}

void read_faces(System& system, Formulas& formulas, const DeckValue& section) {
  const std::vector<FaceEntry> common = read_boundary(section, boundary_keys(), system.grid());
  const Variable* before = nullptr;
  for (Variable& variable : system.variables) {
    if (variable.is_velocity) {
      std::ranges::transform(before->faces, variable.faces.begin(), [&](const Condition& own) {
        return rate_of(system.terms, own, system.scheme.dt);
      });
      continue;
    }
    const std::vector<FaceEntry> entries =
        read_boundary(variable.table["boundary"], boundary_keys(), system.grid(), common);
    const Triple<bool> periodic = periodic_axes(entries, boundary_keys());
    if (before != nullptr && periodic != system.periodic) {
      variable.table["boundary"].refuse(
          fmt::format("{} and {} are not periodic along the same axes; give periodic faces in "
                      "[boundary], for all fields",
                      before->name, variable.name));
    }
    system.periodic = periodic;
    for (int face = 0; face < face_count; ++face) {
      variable.faces[face] = read_condition(system, formulas, entries[face], face);
    }
    before = &variable;
  }
}

}  // namespace

System::System(const DeckValue& deck)
    : scheme(read_discretisation(deck)), terms(deck["pde"], spanned_axes(scheme.grid)) {
  Formulas formulas(terms, scheme);
  declare_names(*this, formulas, deck["pde"]);
  read_equations(*this, formulas, deck["pde"]);
  read_faces(*this, formulas, deck["boundary"]);
  for (Variable& variable : variables) {
    variable.start = read_initial_values(*this, formulas, variable);
  }
}

std::vector<TermId> System::rates() const {
  std::vector<TermId> all(variables.size());
  std::ranges::transform(variables, all.begin(), &Variable::rate);
  return all;
}

formula::GridFormula System::formula_of(TermId term) const {
  return {Expression(terms.text_of(term)), grid()};
}

}  // namespace spillway::pde
