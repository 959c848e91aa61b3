#include "solvers/pde/formulas.hpp"

#include <cctype>

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/formula/parser.hpp"
#include "io/formula/printer.hpp"
#include "solvers/sections/signal.hpp"

namespace spillway::pde {
namespace {

bool is_plain_name(const std::string& name) {
  constexpr std::size_t longest = 32;
  return !name.empty() && name.size() <= longest &&
         std::isalpha(static_cast<unsigned char>(name.front())) != 0 &&
         std::ranges::all_of(
             name, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

}  // namespace

Formulas::Formulas(Terms& terms, const Discretisation& scheme)
    : terms_(terms),
      scheme_(scheme),
      vocabulary_{{"x", "y", "z", "t"}, derivative_functions(), false} {
  for (int axis = 0; axis < 3; ++axis) {
    names_.push_back({{},
                      scheme.grid.spans(axis) ? terms.leaf(Kind::position, axis)
                                              : terms.number(scheme.grid.centre(axis, 0))});
  }
  names_.push_back({{}, terms.leaf(Kind::time)});
}

std::vector<std::string> Formulas::names_in(const DeckValue& table, std::size_t most) {
  std::vector<std::string> names = table.names();
  if (names.size() > most) {
    table.refuse(fmt::format("has {} names, and may have {}; use fewer", names.size(), most));
  }
  for (const std::string& name : names) {
    if (!is_plain_name(name)) {
      table.refuse(valid_utf8(fmt::format(
          "\"{:.40}\" cannot be a name; use up to 32 of a-z, A-Z, 0-9 and _, with a letter first",
          name)));
    }
  }
  return names;
}

void Formulas::declare(const std::string& name, const DeckValue& key, std::optional<TermId> term) {
  const auto earlier = std::ranges::find(vocabulary_.variables, name);
  const bool is_taken = earlier != vocabulary_.variables.end();
  if (const auto& other = is_taken ? names_[earlier - vocabulary_.variables.begin()].key
                                   : std::optional<DeckValue>()) {
    key.refuse(
        fmt::format("\"{}\" is also the name of {}; rename one of them", name, other->key()));
  }
  if (is_taken || formula::is_built_in(name) ||
      std::ranges::count(vocabulary_.functions, name, &formula::OwnFunction::name) > 0) {
    key.refuse(fmt::format(
        R"("{0}" has a meaning in every formula; use another name, such as "{0}1")", name));
  }
  vocabulary_.variables.push_back(name);
  names_.push_back({key, term});
}

formula::Instructions Formulas::parsed(const DeckValue& key) const {
  const std::string text = read_formula(key, "x, y, z, t and the deck's names");
  return key.blame([&] { return formula::parse(text, vocabulary_); });
}

std::string Formulas::understood(const DeckValue& key) const {
  return formula::text_of(parsed(key), vocabulary_);
}

TermId Formulas::term_named(const std::string& name) {
  return term_at(static_cast<int>(std::ranges::find(vocabulary_.variables, name) -
                                  vocabulary_.variables.begin()));
}

TermId Formulas::term_at(int position) {
  constexpr std::size_t longest_chain = 200;
  Name& name = names_.at(position);
  if (name.term) {
    return *name.term;
  }
  if (auto member = std::ranges::find(open_, position); member != open_.end()) {
    std::string circle;
    for (; member != open_.end(); ++member) {
      circle += vocabulary_.variables[*member] + " uses ";
    }
    name.key->refuse(fmt::format("it is defined in a circle: {}{}; write one of them out", circle,
                                 vocabulary_.variables[position]));
  }
  if (open_.size() == longest_chain) {
    name.key->refuse(
        fmt::format("it ends a chain of more than {} names that use each other; "
                    "write some of them out",
                    longest_chain));
  }
  open_.push_back(position);
  name.term = read(name.key.value());
  open_.pop_back();
  return *name.term;
}

TermId Formulas::read(const DeckValue& key) {
  const formula::Instructions instructions = parsed(key);
  for (const formula::Instruction& step : instructions) {
    if (step.operation == Operation::variable) {
      term_at(step.variable);  // A fault in another key's formula must be blamed on that alone.
    }
  }
  return terms_.on_behalf_of(key, [&] { return built(instructions, key); });
}

TermId Formulas::built(const formula::Instructions& instructions, const DeckValue& key) {
  std::vector<TermId> stack;
  const auto taken = [&](int count) {
    std::vector<TermId> operands(stack.end() - count, stack.end());
    stack.resize(stack.size() - count);
    return operands;
  };
  for (const formula::Instruction& step : instructions) {
    if (step.operation == Operation::constant) {
      stack.push_back(terms_.number(step.offset));
    } else if (step.operation == Operation::variable) {
      stack.push_back(term_at(step.variable));
    } else if (step.operation == Operation::call) {
      const formula::OwnFunction& function = vocabulary_.functions[step.variable];
      if (const std::optional<char> axis = flat_axis_in(function.name, scheme_.grid)) {
        key.warn(
            fmt::format("{} is 0, since the grid has one cell along {}", function.name, *axis));
      }
      stack.push_back(derivative(terms_, scheme_, function.name, taken(function.operands)));
    } else {
      stack.push_back(terms_.apply(step.operation, taken(formula::operand_count(step.operation))));
    }
  }
  return stack.at(0);
}

}  // namespace spillway::pde
