#include <cmath>
#include <cstdlib>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "io/deck/contents.hpp"
#include "io/deck/deck.hpp"
#include "io/deck/suggestion.hpp"

namespace spillway {
namespace {

std::string join_keys(const std::string& table, std::string_view name) {
  return fmt::format("{}{}{}", table, table.empty() ? "" : ".", name);
}

std::string parent_of(const std::string& key) {
  const std::size_t cut = key.find_last_of(".[");
  return cut == std::string::npos ? "" : key.substr(0, cut);
}

/// Where a key was set or, if it was not, where the table that lacks it begins.
std::string place_of(DeckContents& deck, const std::string& key, const toml::node* node) {
  for (std::string outer = key; !outer.empty(); outer = parent_of(outer)) {
    const toml::node* found = outer == key ? node : deck.find(outer);
    if (deck.overrides.contains(outer) || (found != nullptr && !found->source().begin)) {
      return deck.file.string() + (deck.request.text || !deck.request.overrides.empty()
                                       ? " (override)"
                                       : " (command line)");
    }
    if (found != nullptr) {
      // The caller wrote such a text, and its user has not seen the lines.
      return deck.request.text
                 ? deck.file.string()
                 : fmt::format("{}:{}", deck.file.string(), found->source().begin.line);
    }
  }
  return deck.file.string();
}

std::string describe(const toml::node& node) {
  if (node.is_table()) {
    return "a table";
  }
  if (node.is_array()) {
    return fmt::format("a list of {}", node.as_array()->size());
  }
  if (node.is_string()) {
    return fmt::format("the text \"{:.60}\"", node.as_string()->get());
  }
  if (node.is_floating_point()) {
    return fmt::format("{}", node.as_floating_point()->get());
  }
  std::ostringstream text;
  text << toml::node_view<const toml::node>(node);
  return text.str();
}

template <class Test>
bool holds(DeckContents& deck, const std::string& key, Test test) {
  const toml::node* node = deck.find(key);
  return node != nullptr && (node->*test)();
}

/// A file is opened once for the grid's shape, and again for its values.
void add_once(std::vector<std::string>& messages, std::string message) {
  constexpr std::ptrdiff_t recent = 64;
  if (std::find(messages.end() - std::min(recent, std::ssize(messages)), messages.end(), message) ==
      messages.end()) {
    messages.push_back(std::move(message));
  }
}

bool is_news(DeckContents& deck, const std::string& key, std::string message) {
  constexpr std::string_view in_numbers = "0123456789.e+-";
  std::erase_if(message, [&](char one) { return in_numbers.find(one) != std::string_view::npos; });
  return deck.said_in_trials.insert(key + message).second || !deck.trial;
}

}  // namespace

DeckTrial::DeckTrial(const DeckValue& deck, std::string prefix)
    : deck_(*deck.deck_), outer_(std::exchange(deck_.trial, std::move(prefix))) {}

DeckTrial::~DeckTrial() {
  deck_.trial = std::move(outer_);
}

std::string DeckValue::message(const std::string& problem) const {
  return fmt::format("{}: {}{}{}{}", place_of(*deck_, key_, deck_->find(key_)), key_,
                     key_.empty() ? "" : ": ", deck_->trial.value_or(""), problem);
}

void DeckValue::refuse(const std::string& problem) const {
  throw InputError(message(problem));
}

void DeckValue::warn(const std::string& problem) const {
  if (is_news(*deck_, key_, problem)) {
    add_once(deck_->warnings, message(problem));
  }
}

void DeckValue::note(const std::string& reason) const {
  if (is_news(*deck_, key_, reason)) {
    add_once(deck_->notes, message(reason));
  }
}

void DeckValue::expected(const std::string& kind) const {
  const toml::node* node = deck_->find(key_);
  if (const DeckValue file = (*this)["file"]; file.is_text() && file.lent_array()) {
    refuse(
        fmt::format("expected {}, found an array; only a field may be one, and a material's "
                    "properties vary by an [image] of labels and a [[material]] for each",
                    kind));
  }
  refuse(node == nullptr ? "missing; give " + kind
                         : fmt::format("expected {}, found {}", kind, describe(*node)));
}

DeckValue::operator bool() const {
  return deck_->find(key_) != nullptr;
}

bool DeckValue::is_number() const {
  return holds(*deck_, key_, &toml::node::is_number);
}

bool DeckValue::is_text() const {
  return holds(*deck_, key_, &toml::node::is_string);
}

bool DeckValue::is_list() const {
  return holds(*deck_, key_, &toml::node::is_array);
}

bool DeckValue::is_table() const {
  return holds(*deck_, key_, &toml::node::is_table);
}

DeckValue DeckValue::operator[](std::string_view name) const {
  return {*deck_, join_keys(key_, name)};
}

const DeckValue& DeckValue::allow_only(const Schema& declared) const {
  if (!*this) {
    return *this;
  }
  const KeyList names = declared.names();
  if (!is_table()) {
    expected(fmt::format("a table with keys among {}", fmt::join(names, ", ")));
  }
  for (const auto& [name, node] : *deck_->find(key_)->as_table()) {
    if (std::find(names.begin(), names.end(), name.str()) != names.end()) {
      continue;
    }
    const std::string key = join_keys(key_, name.str());
    const std::optional<std::string_view> nearest = nearest_name(name.str(), names);
    throw InputError(
        fmt::format("{}: unknown key '{}'; {}", place_of(*deck_, key, &node), key,
                    nearest ? fmt::format("did you mean '{}'?", join_keys(key_, *nearest))
                            : fmt::format("the keys here are: {}", fmt::join(names, ", "))));
  }
  return *this;
}

std::vector<std::string> DeckValue::names() const {
  std::vector<std::string> all;
  if (!*this) {
    return all;
  }
  if (!is_table()) {
    expected("a table");
  }
  for (const auto& [name, node] : *deck_->find(key_)->as_table()) {
    all.emplace_back(name.str());
  }
  return all;
}

double DeckValue::number() const {
  if (!is_number()) {
    expected(is_text() ? "a number without quotes" : "a number");
  }
  const toml::node& node = *deck_->find(key_);
  const double value = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                         : node.as_floating_point()->get();
  if (!std::isfinite(value)) {
    expected("a finite number");
  }
  return value;
}

double DeckValue::positive() const {
  if (!*this || number() <= 0) {
    expected("a number above 0");
  }
  return number();
}

double DeckValue::non_negative() const {
  if (!*this || number() < 0) {
    expected("a number that is 0 or more");
  }
  return number();
}

Index DeckValue::integer(Index least, Index most) const {
  if (!is_number() || number() != std::floor(number()) || number() < static_cast<double>(least) ||
      number() > static_cast<double>(most)) {
    expected(fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<Index>(number());
}

bool DeckValue::boolean() const {
  if (!holds(*deck_, key_, &toml::node::is_boolean)) {
    expected("true or false, without quotes");
  }
  return deck_->find(key_)->as_boolean()->get();
}

std::string DeckValue::text() const {
  if (!is_text()) {
    // output.directory=2024 was meant as text, though it parses as a number.
    const auto typed = deck_->overrides.find(key_);
    if (typed == deck_->overrides.end() || is_list() || is_table()) {
      expected("text in quotes");
    }
    return typed->second;
  }
  const std::string& value = deck_->find(key_)->as_string()->get();
  if (value.empty() || value.find('\0') != std::string::npos) {
    refuse("the text is empty or holds a null character; give a value or remove the key");
  }
  return value;
}

std::size_t DeckValue::among(const KeyList& options) const {
  const std::string all = fmt::format("one of \"{}\"", fmt::join(options, "\", \""));
  if (!is_text()) {
    expected(all);
  }
  auto chosen = std::ranges::find(options, text());
  if (chosen == options.end()) {
    chosen = std::ranges::find(options, lower_case(text()), lower_case);
  }
  if (chosen != options.end()) {
    return chosen - options.begin();
  }
  if (const std::optional<std::string_view> nearest = nearest_name(text(), options)) {
    refuse(fmt::format(R"("{}" is not {}; did you mean "{}"?)", text(), all, *nearest));
  }
  expected(all);
}

Index DeckValue::bytes() const {
  const std::optional<Index> size = is_text() ? parse_bytes(text()) : std::nullopt;
  if (!size) {
    expected("a size with its unit, such as \"20 GiB\"");
  }
  return *size;
}

double DeckValue::duration() const {
  if (is_number()) {
    return positive();
  }
  // TOML reads 01:30:00 without quotes as a time of day.
  const toml::node* node = deck_->find(key_);
  const std::optional<double> seconds =
      node == nullptr ? std::nullopt : parse_duration(is_text() ? text() : describe(*node));
  if (!seconds) {
    expected("seconds, or \"H:MM:SS\", above 0");
  }
  return *seconds;
}

std::shared_ptr<const LentArray> DeckValue::lent_array() const {
  const auto found = deck_->request.arrays.find(text());
  return found == deck_->request.arrays.end() ? nullptr : deck_->lent_inputs[key_] = found->second;
}

std::filesystem::path DeckValue::input_path() const {
  if (lent_array()) {
    refuse("an array cannot stand for this kind of file; save it, and give the file's name");
  }
  if (text().starts_with("<array ") && text().ends_with('>')) {
    refuse("an earlier run from Python had an array here; give that again");
  }
  std::filesystem::path path = deck_->file.parent_path() / text();
  deck_->inputs.try_emplace(key_, std::vector{path});
  return path;
}

void DeckValue::stands_for(std::vector<std::filesystem::path> files) const {
  deck_->inputs[key_] = std::move(files);
}

std::vector<DeckValue> DeckValue::list() const {
  if (!is_list()) {
    expected("a list");
  }
  std::vector<DeckValue> items;
  const std::size_t length = deck_->find(key_)->as_array()->size();
  for (std::size_t i = 0; i < length; ++i) {
    items.emplace_back(*deck_, fmt::format("{}[{}]", key_, i));
  }
  return items;
}

std::vector<DeckValue> DeckValue::list(std::size_t length, std::string_view form) const {
  if (!is_list() || deck_->find(key_)->as_array()->size() != length) {
    expected(fmt::format("a list of {}, {}", length, form));
  }
  return list();
}

void DeckValue::resolve(double value) const {
  deck_->resolve(key_, toml::value<double>(value));
}

void DeckValue::resolve(const Triple<Index>& values) const {
  deck_->resolve(key_, toml::array{values[0], values[1], values[2]});
}

void DeckValue::resolve(const Triple<double>& values) const {
  deck_->resolve(key_, toml::array{values[0], values[1], values[2]});
}

void DeckValue::resolve(bool value) const {
  deck_->resolve(key_, toml::value<bool>(value));
}

bool DeckValue::is_resolved() const {
  return deck_->resolved.contains(key_);
}

bool DeckValue::resumes() const {
  return deck_->earlier.has_value();
}

std::optional<double> DeckValue::earlier() const {
  if (!resumes() || !deck_->earlier->contains(key_)) {
    return std::nullopt;
  }
  return std::strtod(deck_->earlier->at(key_).c_str(), nullptr);
}

double DeckValue::choose(double best, double plain) const {
  const double value =
      resumes() ? DeckValue(*deck_, choice_prefix + key_).earlier().value_or(plain) : best;
  if (value != plain) {
    choose_again(value);
  }
  return value;
}

void DeckValue::choose_again(double value) const {
  if (!deck_->trial) {
    deck_->choices[choice_prefix + key_] = fmt::format("{}", value);
  }
}

}  // namespace spillway
