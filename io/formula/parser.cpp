#include "io/formula/parser.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numbers>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "io/deck/suggestion.hpp"
#include "io/formula/folding.hpp"
#include "io/formula/spelling.hpp"

namespace spillway::formula {
namespace {

constexpr int max_nesting = 2000;

std::optional<double> constant_named(std::string_view name) {
  if (name == "_e") {
    return std::numbers::e;
  }
  if (name == "_pi") {
    return 3.141592653589;
  }
  return name == "pi" ? std::optional(std::numbers::pi) : std::nullopt;
}

bool is_in_name(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_';
}

bool starts_character(unsigned char byte) {
  return (byte & 0xC0U) != 0x80;
}

/// The text around a byte, and a line that points at it.
std::string excerpt(std::string_view text, std::size_t at) {
  constexpr std::size_t side = 48;
  const std::size_t first = at > side ? at - side : 0;
  const auto plain = [](std::string_view part) {
    std::string shown = valid_utf8(std::string(part));
    std::ranges::replace_if(
        shown, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
    return shown;
  };
  const std::string before = (first > 0 ? "..." : "") + plain(text.substr(first, at - first));
  return fmt::format("\n    {}{}{}\n    {:>{}}", before, plain(text.substr(at, side)),
                     text.size() > at + side ? "..." : "", '^',
                     std::ranges::count_if(before, starts_character) + 1);
}

class Parser {
 public:
  Parser(std::string_view text, const Vocabulary& vocabulary)
      : text_(text), rest_(text), vocabulary_(vocabulary) {}

  Instructions whole() {
    choice();
    if (comes(",")) {
      refuse(rest_, "a comma makes it a list; write decimals with a point");
    }
    if (!rest_.empty()) {
      refuse_rest();
    }
    return std::move(instructions_);
  }

 private:
  /// `place` is a part of the text.
  [[noreturn]] void refuse(std::string_view place, const std::string& reason) const {
    const std::size_t at = place.data() - text_.data();
    const std::string_view before = text_.substr(0, at);
    const auto line = std::ranges::count(before, '\n') + 1;
    const auto column =
        std::ranges::count_if(before.substr(before.rfind('\n') + 1), starts_character) + 1;
    throw InputError(fmt::format("at {}column {} of the formula, {}{}",
                                 line > 1 ? fmt::format("line {}, ", line) : "", column, reason,
                                 excerpt(text_, at)));
  }

  [[noreturn]] void refuse_rest() const {
    if (rest_.empty()) {
      refuse(rest_, "it ends too soon; look for an open bracket, or an operator with no operand");
    }
    if (rest_.starts_with('=')) {
      refuse(rest_, "write == to compare, and leave out the left side of an equation");
    }
    if (rest_.starts_with('*') && rest_.data() != text_.data() && *(rest_.data() - 1) == '*') {
      refuse(rest_, "write ^ for powers, not **");
    }
    if (static_cast<unsigned char>(rest_.front()) > '~') {
      refuse(rest_, "the character is not plain ASCII; type the formula anew, with - * ^ and pi");
    }
    refuse(rest_, valid_utf8(fmt::format(
                      "\"{:.40}\" is out of place; write * for products and ^ for powers", rest_)));
  }

  [[noreturn]] void refuse_name(std::string_view word) {
    constexpr std::size_t most_listed = 24;
    std::vector<std::string_view> names(vocabulary_.variables.begin(), vocabulary_.variables.end());
    names.emplace_back("pi");
    const bool is_called = comes("(");
    if (is_called) {
      names.clear();
      for (const OwnFunction& function : vocabulary_.functions) {
        names.emplace_back(function.name);
      }
      for (const Function& function : functions) {
        names.push_back(function.name);
      }
    }
    const std::optional<std::string_view> nearest = nearest_name(word, names);
    const bool is_cut = !is_called && names.size() > most_listed;
    refuse(word, fmt::format("\"{:.40}\" is not known; {}the {} are {}{}", word,
                             nearest ? fmt::format("did you mean \"{}\"? Here ", *nearest) : "",
                             is_called ? "functions" : "names",
                             fmt::join(names.begin(),
                                       is_cut ? names.begin() + most_listed : names.end(), ", "),
                             is_cut ? ", ..." : ""));
  }

  void append(Operation operation) {
    if (vocabulary_.folds) {
      append_folded(instructions_, operation);
    } else {
      instructions_.push_back({operation});
    }
  }

  bool comes(std::string_view symbol) {
    while (!rest_.empty() && static_cast<unsigned char>(rest_.front()) <= ' ') {
      rest_.remove_prefix(1);
    }
    return rest_.starts_with(symbol);
  }

  bool take(std::string_view symbol) {
    const bool found = comes(symbol);
    rest_.remove_prefix(found ? symbol.size() : 0);
    return found;
  }

  void expect(std::string_view symbol) {
    if (!take(symbol)) {
      refuse_rest();
    }
  }

  template <class Read>
  void nested(const Read& read) {
    if (++depth_ > max_nesting) {
      refuse(rest_, fmt::format("it nests more than {} deep; simplify it", max_nesting));
    }
    read();
    --depth_;
  }

  void choice() {
    nested([this] {
      operations(disjunction);
      if (take("?")) {
        choice();
        expect(":");
        choice();
        instructions_.push_back({Operation::choose});
      }
    });
  }

  /// Reads operands for as long as operators of at least that precedence join them.
  void operations(int loosest) {
    operand();
    bool ordered = false;
    for (;;) {
      const auto* next = std::ranges::find_if(
          operators, [this](const Operator& one) { return comes(one.symbol); });
      if (next == operators.end() || next->precedence < loosest) {
        return;
      }
      // a < x < b would mean (a < x) < b.
      const bool orders = next->symbol.front() == '<' || next->symbol.front() == '>';
      if (orders && ordered) {
        refuse(rest_, "write a range as a < x && x < b, and put other comparisons in brackets");
      }
      ordered = ordered || orders;
      take(next->symbol);
      nested([&] { operations(next->precedence == exponent ? exponent : next->precedence + 1); });
      append(next->operation);
    }
  }

  void operand() {
    if (take("(")) {
      choice();
      expect(")");
    } else if (const bool minus = take("-"); minus || take("+")) {
      nested([this] { operations(exponent); });
      if (minus) {
        append(Operation::negate);
      }
    } else if (!rest_.empty() && (std::isdigit(static_cast<unsigned char>(rest_.front())) != 0 ||
                                  rest_.front() == '.')) {
      number();
    } else {
      name();
    }
  }

  void push(double value) {
    instructions_.push_back({.operation = Operation::constant, .offset = value});
  }

  void number() {
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    const std::string_view digits(rest_.data(), end);
    const bool tiny =
        error == std::errc::result_out_of_range && digits.find('-') != std::string::npos;
    if (error != std::errc() && !tiny) {
      refuse(rest_, "the number cannot be read, or is too large");
    }
    rest_.remove_prefix(end - rest_.data());
    push(value);
  }

  void name() {
    const std::string_view word =
        rest_.substr(0, std::ranges::find_if_not(rest_, is_in_name) - rest_.begin());
    if (word.empty()) {
      refuse_rest();
    }
    rest_.remove_prefix(word.size());
    const std::vector<std::string>& variables = vocabulary_.variables;
    const std::vector<OwnFunction>& own = vocabulary_.functions;
    if (const auto found = std::ranges::find(variables, word); found != variables.end()) {
      instructions_.push_back(
          {Operation::variable, static_cast<int>(found - variables.begin()), 1});
    } else if (const std::optional<double> value = constant_named(word)) {
      push(*value);
    } else if (const auto* usual = std::ranges::find(functions, word, &Function::name);
               usual != functions.end()) {
      call(word, usual->operation);
    } else if (const auto called = std::ranges::find(own, word, &OwnFunction::name);
               called != own.end()) {
      operands(word, called->operands);
      instructions_.push_back({Operation::call, static_cast<int>(called - own.begin())});
    } else {
      refuse_name(word);
    }
  }

  /// Calls `joined` after each operand but the first, and returns how many there were.
  template <class Joined>
  int list(std::string_view word, const Joined& joined) {
    if (!take("(")) {
      refuse(word, fmt::format("{0} is a function; write {0}(...)", word));
    }
    int count = 0;
    do {
      choice();
      if (++count > 1) {
        joined();
      }
    } while (take(","));
    expect(")");
    return count;
  }

  void operands(std::string_view word, int wanted) {
    if (const int count = list(word, [] {}); count != wanted) {
      refuse(word, fmt::format("{} takes {} in its brackets, not {}", word, wanted, count));
    }
  }

  void call(std::string_view word, Operation operation) {
    if (operation == Operation::add || operation == Operation::min || operation == Operation::max) {
      const int count = list(word, [&] { instructions_.push_back({operation}); });
      if (word == "avg") {
        push(count);
        instructions_.push_back({Operation::divide});
      }
      return;
    }
    operands(word, operand_count(operation));
    // Only the operator ^ turns into products.
    if (operation == Operation::power &&
        (instructions_.end() - 2)->operation != Operation::constant) {
      instructions_.push_back({operation});
    } else {
      append(operation);
    }
  }

  std::string_view text_;
  std::string_view rest_;
  const Vocabulary& vocabulary_;
  Instructions instructions_;
  int depth_ = 0;
};

}  // namespace

Instructions parse(const std::string& text, const Vocabulary& vocabulary) {
  return Parser(text, vocabulary).whole();
}

bool is_built_in(std::string_view name) {
  return constant_named(name) || std::ranges::count(functions, name, &Function::name) > 0;
}

}  // namespace spillway::formula
