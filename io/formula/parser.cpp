#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <map>
#include <numbers>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/errors.hpp"
#include "io/formula/folding.hpp"

namespace spillway::formula {
namespace {

constexpr int max_nesting = 2000;

/// From the loosest binding to the tightest. A sign binds as a product does.
enum Precedence { disjunction, conjunction, comparison, sum, product, exponent };

struct Operator {
  std::string_view symbol;
  Operation operation;
  Precedence precedence;
};

/// Longer symbols come before those that they begin with.
constexpr std::array<Operator, 13> operators{{{"||", Operation::either, disjunction},
                                              {"&&", Operation::both, conjunction},
                                              {"<=", Operation::less_or_equal, comparison},
                                              {">=", Operation::greater_or_equal, comparison},
                                              {"==", Operation::equal, comparison},
                                              {"!=", Operation::unequal, comparison},
                                              {"<", Operation::less, comparison},
                                              {">", Operation::greater, comparison},
                                              {"+", Operation::add, sum},
                                              {"-", Operation::subtract, sum},
                                              {"*", Operation::multiply, product},
                                              {"/", Operation::divide, product},
                                              {"^", Operation::power, exponent}}};

std::optional<Operation> function_named(std::string_view name) {
  using enum Operation;
  static const std::map<std::string_view, Operation> functions{
      {"sin", sin},     {"cos", cos},     {"tan", tan},     {"asin", asin}, {"acos", acos},
      {"atan", atan},   {"sinh", sinh},   {"cosh", cosh},   {"tanh", tanh}, {"asinh", asinh},
      {"acosh", acosh}, {"atanh", atanh}, {"exp", exp},     {"ln", ln},     {"log", ln},
      {"log2", log2},   {"log10", log10}, {"sqrt", sqrt},   {"abs", abs},   {"sign", sign},
      {"rint", rint},   {"floor", floor}, {"ceil", ceil},   {"erf", erf},   {"erfc", erfc},
      {"pow", power},   {"mod", mod},     {"atan2", atan2}, {"min", min},   {"max", max},
      {"sum", add},     {"avg", add}};
  const auto found = functions.find(name);
  return found == functions.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> constant_named(std::string_view name) {
  if (name == "_e") {
    return std::numbers::e;
  }
  if (name == "_pi") {
    return 3.141592653589;
  }
  return name == "pi" ? std::optional(std::numbers::pi) : std::nullopt;
}

class Parser {
 public:
  Parser(std::string_view text, const std::vector<std::string>& variables)
      : rest_(text), variables_(variables) {}

  Instructions whole() {
    choice();
    if (take(",")) {
      throw InputError("a comma makes it a list; write decimals with a point");
    }
    if (!rest_.empty()) {
      refuse_rest();
    }
    return std::move(instructions_);
  }

 private:
  [[noreturn]] void refuse(const std::string& reason) const {
    throw InputError(
        fmt::format("{}; write a formula in {} and pi, with * for products and ^ for powers",
                    reason, fmt::join(variables_, ", ")));
  }

  [[noreturn]] void refuse_rest() const {
    if (rest_.starts_with('=')) {
      throw InputError("write == to compare");
    }
    refuse(rest_.empty() ? "it ends too soon" : fmt::format("\"{:.40}\" is out of place", rest_));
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
      throw InputError(fmt::format("it nests more than {} deep; simplify it", max_nesting));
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
        throw InputError("write a range as a < x && x < b, and put other comparisons in brackets");
      }
      ordered = ordered || orders;
      take(next->symbol);
      nested([&] { operations(next->precedence == exponent ? exponent : next->precedence + 1); });
      append_folded(instructions_, next->operation);
    }
  }

  void operand() {
    if (take("(")) {
      choice();
      expect(")");
    } else if (const bool minus = take("-"); minus || take("+")) {
      nested([this] { operations(exponent); });
      if (minus) {
        append_folded(instructions_, Operation::negate);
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
      refuse(fmt::format("\"{:.40}\" does not begin with a usable number", rest_));
    }
    rest_.remove_prefix(end - rest_.data());
    push(value);
  }

  void name() {
    const auto* end = std::ranges::find_if(
        rest_, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; });
    const std::string_view word = rest_.substr(0, end - rest_.begin());
    if (word.empty()) {
      refuse_rest();
    }
    rest_.remove_prefix(word.size());
    if (const auto own = std::ranges::find(variables_, word); own != variables_.end()) {
      instructions_.push_back({Operation::variable, static_cast<int>(own - variables_.begin()), 1});
    } else if (const std::optional<double> value = constant_named(word)) {
      push(*value);
    } else if (const std::optional<Operation> operation = function_named(word)) {
      call(word, *operation);
    } else {
      refuse(fmt::format("\"{:.40}\" is not known", word));
    }
  }

  void call(std::string_view word, Operation operation) {
    const bool takes_any =
        operation == Operation::add || operation == Operation::min || operation == Operation::max;
    int count = 0;
    expect("(");
    do {
      choice();
      if (++count > 1 && takes_any) {
        instructions_.push_back({operation});
      }
    } while (take(","));
    expect(")");
    if (word == "avg") {
      push(count);
      instructions_.push_back({Operation::divide});
    }
    if (takes_any) {
      return;
    }
    if (count != operand_count(operation)) {
      refuse(fmt::format("{} takes {} in its brackets, not {}", word, operand_count(operation),
                         count));
    }
    // Only the operator ^ turns into products.
    if (operation == Operation::power &&
        (instructions_.end() - 2)->operation != Operation::constant) {
      instructions_.push_back({operation});
    } else {
      append_folded(instructions_, operation);
    }
  }

  std::string_view rest_;
  const std::vector<std::string>& variables_;
  Instructions instructions_;
  int depth_ = 0;
};

}  // namespace

Instructions parse(const std::string& text, const std::vector<std::string>& variables) {
  return Parser(text, variables).whole();
}

}  // namespace spillway::formula
