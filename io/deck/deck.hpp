#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/errors.hpp"
#include "core/range.hpp"
#include "core/scan.hpp"
#include "io/deck/schema.hpp"

namespace spillway {

struct DeckContents;
struct LentArray;

/// What a calling program gives in place of files and the command line.
struct DeckRequest {
  std::optional<std::string> text;  ///< With this, the deck's file is only its name.
  /// Each key, and a TOML document with its `value`. An empty one removes the key.
  std::vector<std::pair<std::string, std::string>> overrides;
  std::map<std::string, std::shared_ptr<const LentArray>>
      arrays;  ///< By the names that stand for them.
};

inline constexpr const char* choice_prefix = "chosen.";

/// A key of a deck. Accessors check its value, and refuse with the file, line and key.
/// It must not outlive its Deck.
class DeckValue {
 public:
  DeckValue(DeckContents& deck, std::string key) : deck_(&deck), key_(std::move(key)) {}

  const std::string& key() const { return key_; }
  /// "heat.toml:12: time.dt: " and then `problem`.
  std::string message(const std::string& problem) const;
  [[noreturn]] void refuse(const std::string& problem) const;
  /// Refuses with "expected `kind`" and what was found instead.
  [[noreturn]] void expected(const std::string& kind) const;
  /// Adds to `Deck::warnings`.
  void warn(const std::string& problem) const;
  /// Adds to `Deck::notes`, which explain what the run chose.
  void note(const std::string& reason) const;

  /// Calls `work`, and gives any InputError from it this key's place, and any scan its name.
  template <class Work>
  decltype(auto) blame(const Work& work) const {
    const ScanSubject subject(key_);
    try {
      return work();
    } catch (const InputError& error) {
      refuse(error.what());
    }
  }

  /// Whether the deck has this key. Every accessor below refuses a missing one.
  explicit operator bool() const;
  bool is_number() const;
  bool is_text() const;
  bool is_list() const;
  bool is_table() const;

  /// A key of this table, which need not exist.
  DeckValue operator[](std::string_view name) const;
  /// A section of the deck that this key is in.
  DeckValue section(std::string_view name) const { return {*deck_, std::string(name)}; }
  /// Refuses any key of this table that is not declared, suggesting the nearest. A missing table
  /// passes.
  const DeckValue& allow_only(const Schema& declared) const;
  /// The keys of this table, in the order of their bytes. A missing table has none.
  std::vector<std::string> names() const;

  double number() const;  ///< Finite.
  double positive() const;
  double non_negative() const;
  Index integer(Index least, Index most) const;
  bool boolean() const;
  std::string text() const;
  /// The position of the text among `options`, in any letter case unless that tells them apart.
  std::size_t among(const KeyList& options) const;
  /// The same, among declared choices.
  std::size_t choice(const Schema& declared) const { return among(declared.choices()); }
  Index bytes() const;
  /// Seconds above 0, from a number or "H:MM:SS".
  double duration() const;
  /// Relative to the deck's folder. The deck remembers it among its inputs.
  std::filesystem::path input_path() const;
  /// The array that this key names in place of a file, if any. The deck remembers that too.
  std::shared_ptr<const LentArray> lent_array() const;
  /// Has the deck remember these files in its place: a folder's slices, or a header and its data.
  void stands_for(std::vector<std::filesystem::path> files) const;
  std::vector<DeckValue> list() const;
  /// A list of that length; `form` shows one, such as "[x, y, z]".
  std::vector<DeckValue> list(std::size_t length, std::string_view form) const;

  template <class Read>
  auto triple(const Read& read) const {
    const std::vector<DeckValue> items = list(3, "[x, y, z]");
    return Triple<decltype(read(*this))>{read(items[0]), read(items[1]), read(items[2])};
  }

  /// Enters a value that the run chose, for `Deck::resolved`.
  void resolve(double value) const;
  void resolve(const Triple<Index>& values) const;
  void resolve(const Triple<double>& values) const;
  void resolve(bool value) const;
  /// Whether its value came from `resolve`, and not from the user.
  bool is_resolved() const;

  /// Whether the run continues a checkpoint; see `Deck::continue_from`.
  bool resumes() const;
  /// The number that this key had in that checkpoint.
  std::optional<double> earlier() const;
  /// Settles something that the deck leaves open, and keeps it in `Deck::choices` under this key's
  /// name. A fresh run takes `best`. A resumed one takes what its checkpoint chose or, if that says
  /// nothing, `plain`, which is what the first release did.
  double choose(double best, double plain) const;
  /// Changes a choice, even in a resumed run.
  void choose_again(double value) const;

 private:
  friend class DeckTrial;

  DeckContents* deck_;
  std::string key_;
};

/// While it lives, the deck is read for one of several cases, such as a survey's shots. Nothing is
/// resolved or kept as a choice, so each case reads it as the first did. Messages begin with the
/// `prefix`, and one that differs from an earlier case's only in its numbers is left out.
class DeckTrial {
 public:
  DeckTrial(const DeckValue& deck, std::string prefix);
  DeckTrial(const DeckTrial&) = delete;
  DeckTrial& operator=(const DeckTrial&) = delete;
  ~DeckTrial();

 private:
  DeckContents& deck_;
  std::optional<std::string> outer_;
};

/// A TOML file with the command line's overrides applied.
class Deck {
 public:
  /// Keys of the tables named `section`. Overriding one removes the others from its table, unless
  /// they are overridden too.
  struct Alternatives {
    std::string_view section;
    KeyList names;
  };
  using Values = std::map<std::string, std::string>;

  Deck(const std::filesystem::path& file, const std::vector<std::string>& overrides,
       const std::vector<Alternatives>& alternatives = {}, const DeckRequest& request = {});
  Deck(const Deck&) = delete;
  Deck& operator=(const Deck&) = delete;
  ~Deck();

  DeckValue root() const { return {*contents_, ""}; }
  /// As TOML, with overrides and resolved values.
  std::string resolved() const;
  /// Each key's value as text, whatever the deck's layout and however a number was spelt.
  Values values() const;
  /// What `DeckValue::choose` has settled, where that is not the plain value. Keys begin with
  /// `choice_prefix`.
  const Values& choices() const;
  /// Gives it the values and choices of the run that it continues, before its keys are read.
  void continue_from(Values earlier);
  const std::filesystem::path& file() const;
  /// The files that the deck has been seen to name, by key.
  const std::map<std::string, std::vector<std::filesystem::path>>& inputs() const;
  /// Likewise the arrays.
  const std::map<std::string, std::shared_ptr<const LentArray>>& lent_inputs() const;
  const std::vector<std::string>& warnings() const;
  const std::vector<std::string>& notes() const;

 private:
  std::unique_ptr<DeckContents> contents_;
};

}  // namespace spillway
