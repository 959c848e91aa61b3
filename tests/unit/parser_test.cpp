#include "io/formula/parser.hpp"

#include <gmock/gmock.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "io/formula/printer.hpp"
#include "tests/support/dice.hpp"

namespace spillway::test {
namespace {

formula::Vocabulary parser_names() {
  return {{"x", "u", "E"}, {{"dx", 1}, {"diffuse", 2}}, false};
}

std::string reprinted(const std::string& text) {
  return formula::text_of(formula::parse(text, parser_names()), parser_names());
}

std::string fault_in(const std::string& text) {
  try {
    formula::parse(text, parser_names());
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

TEST(Parser, PrintsWhatItUnderstood) {
  EXPECT_EQ(reprinted("-u^2+ 1/2*x"), "-(u^2) + 1 / 2 * x");
  EXPECT_EQ(reprinted("u^x^2-(u-x)/(2*E)"), "u^(x^2) - (u - x) / (2 * E)");
  EXPECT_EQ(reprinted("(diffuse((E),dx(u)))*-pi"), "diffuse(E, dx(u)) * (-pi)");
}

TEST(Parser, PointsAtTheColumn) {
  using testing::AllOf;
  using testing::EndsWith;
  using testing::HasSubstr;
  EXPECT_THAT(fault_in("u + difuse(E, u)"),
              AllOf(HasSubstr("column 5"), HasSubstr("did you mean \"diffuse\""),
                    EndsWith("\n    u + difuse(E, u)\n        ^")));
  EXPECT_THAT(fault_in("u +\n  e"), AllOf(HasSubstr("line 2, column 3"), HasSubstr("mean \"E\"")));
  EXPECT_THAT(fault_in("u**2"), HasSubstr("write ^"));
  EXPECT_THAT(fault_in("dx * u"), HasSubstr("write dx(...)"));
  EXPECT_THAT(fault_in("1 \u2212 u"), AllOf(HasSubstr("column 3"), HasSubstr("ASCII")));
}

/// Any text is refused with a column, or else is printed so that it parses to the same.
TEST(Parser, SurvivesRandomText) {
  Dice dice(1);
  int accepted = 0;
  for (int trial = 0; trial < 40'000; ++trial) {
    std::string text;
    for (Index tokens = dice.between(1, 6); tokens > 0; --tokens) {
      text += dice.pick({"", "", "", "", "-", "(", "dx(", "min(", "diffuse(u,", "sin("});
      text += dice.pick({"x", "u", "E", "2", ".5e-3", "pi", "1e400", "_e", "0", "u)"});
      text += dice.one_in(20) ? std::string(1, static_cast<char>(dice.between(0, 255))) : "";
      text += dice.one_in(4) ? ")" : "";
      text +=
          tokens > 1 ? dice.pick({"+", "-", "*", "/", "^", "<", "==", "&&", "||", "?u:", ","}) : "";
    }
    if (const std::string fault = fault_in(text); !fault.empty()) {
      ASSERT_THAT(fault, testing::HasSubstr("column ")) << text;
      ASSERT_EQ(fault, valid_utf8(fault));
      continue;
    }
    ++accepted;
    const auto same = [](const formula::Instruction& a, const formula::Instruction& b) {
      return a.operation == b.operation && a.variable == b.variable && a.offset == b.offset;
    };
    ASSERT_TRUE(std::ranges::equal(formula::parse(text, parser_names()),
                                   formula::parse(reprinted(text), parser_names()), same))
        << text << " became " << reprinted(text);
  }
  EXPECT_GT(accepted, 2000);
}

}  // namespace
}  // namespace spillway::test
