#pragma once

#include <deque>
#include <functional>
#include <map>
#include <tuple>

#include "io/deck/deck.hpp"
#include "io/formula/instruction.hpp"

namespace spillway::pde {

using formula::Operation;

/// A position among the Terms. A term comes after its operands.
using TermId = int;

enum class Kind {
  number,
  time,
  position,  ///< Along the user's axis `index`.
  variable,  ///< One of the values that are stepped in time.
  input,     ///< A constant that comes from a file.
  arithmetic,
  // The rest are differences along the axis `index`, in units of its spacing; see operators.hpp.
  // The first operand is the one that is differenced.
  first,
  second,
  flux,     ///< Then come the parts of the diffusivity that stay, and that change.
  upwind,   ///< Then comes the velocity.
  limited,  ///< Then come the velocity, and the Courant number of all axes.
};

/// The bits of `Term::uses`. The lowest three are for the axes.
enum Use : unsigned {
  all_axes = 7,
  of_time = 8,
  of_inputs = 16,
  of_variables = 32,
  of_neighbours = 64
};

struct Term {
  Kind kind;
  Operation operation = Operation::constant;
  int index = 0;
  double value = 0;
  std::vector<TermId> operands;

  unsigned uses = 0;
  int depth = 0;
  int nesting = 0;  ///< Of differences.
  double size = 1;  ///< Its operations, if it were written out.
  int origin = 0;   ///< A position among the keys of the Terms.

  bool is_truth = false;          ///< It is 0 or 1.
  bool may_fail = false;          ///< It may be NaN or infinite where its leaves are not.
  bool may_fail_in_time = false;  ///< That is so of a part that uses t.
  /// It lies in a branch of `?:`, so it may fail where that is not taken.
  bool in_branch = false;
  /// It guards a branch that may fail in time, so it must be taken at just the same time.
  bool picks_branch = false;

  bool is(double number) const { return kind == Kind::number && value == number; }
  bool is(Operation which) const { return kind == Kind::arithmetic && operation == which; }
  bool is_difference() const { return kind >= Kind::first; }
  bool has(unsigned use) const { return (uses & use) != 0; }
  bool varies_along(int axis) const { return has(1U << axis); }
  bool is_uniform() const { return !has(all_axes | of_inputs | of_variables); }
  bool is_static() const { return !has(of_time | of_variables); }
  /// A formula in x, y, z and t.
  bool is_plain() const { return !has(of_inputs | of_variables | of_neighbours); }
  /// A formula in one of x, y and z, which a table can hold.
  bool is_profile() const { return std::has_single_bit(uses) && has(all_axes); }
  /// How many of its first operands are read at other cells.
  int spread_operands() const { return kind == Kind::flux ? 3 : (is_difference() ? 1 : 0); }
};

/// A term as a product of one that is uniform, one that is static, and the rest.
struct Factors {
  TermId uniform;
  TermId fixed;
  TermId rest;
};

/// The parts of a deck's formulas. Equal ones are kept once, and numbers are worked out at once.
class Terms {
 public:
  static constexpr int most_depth = 2000;
  static constexpr int most_nesting = 8;
  static constexpr int most_operations = 20'000;

  static constexpr TermId zero = 0;
  static constexpr TermId one = 1;

  /// `spanned` has a bit for each axis of several cells.
  Terms(const DeckValue& section, unsigned spanned);

  const Term& operator[](TermId term) const { return terms_[term]; }

  /// Terms that are made within `work` are blamed on `key`.
  TermId on_behalf_of(const DeckValue& key, const std::function<TermId()>& work);
  const DeckValue& key_of(TermId term) const { return keys_[terms_[term].origin]; }

  // These throw InputError past the limits above.
  TermId number(double value);
  TermId leaf(Kind kind, int index = 0);
  TermId apply(Operation operation, const std::vector<TermId>& operands);
  TermId sum(TermId a, TermId b) { return apply(Operation::add, {a, b}); }
  TermId product(TermId a, TermId b) { return apply(Operation::multiply, {a, b}); }
  TermId difference(Kind kind, int axis, std::vector<TermId> operands);
  /// A term like `like`, with other operands.
  TermId remade(TermId like, const std::vector<TermId>& operands);
  TermId replaced(TermId term, TermId part, TermId with);

  Factors factors_of(TermId id) const;
  /// All the parts of some terms, each after its own parts. It looks inside those that `opens`.
  std::vector<TermId> parts_of(const std::vector<TermId>& terms,
                               const std::function<bool(TermId)>& opens = {}) const;
  /// A plain term as a formula.
  std::string text_of(TermId term) const;

 private:
  TermId add(Term term);
  TermId add(Operation operation, const std::vector<TermId>& operands);
  TermId joined(TermId a, TermId b);
  TermId regrouped_product(TermId a, TermId b);
  TermId whole_power(TermId base, int exponent);
  TermId truth(TermId id);
  bool can_fail(const Term& term) const;
  std::optional<TermId> simplified(Operation operation, const std::vector<TermId>& operands);
  std::optional<TermId> regrouped(Operation operation, const std::vector<TermId>& operands);
  TermId branches(TermId condition, TermId a, TermId b);
  TermId chosen(TermId condition, TermId a, TermId b);

  unsigned spanned_;
  std::deque<Term> terms_;
  std::map<std::tuple<Kind, Operation, int, std::uint64_t, std::vector<TermId>>, TermId> known_;
  std::deque<DeckValue> keys_;
  int origin_ = 0;
};

}  // namespace spillway::pde
