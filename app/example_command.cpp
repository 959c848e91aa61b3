#include <iostream>
#include <regex>

#include <fcntl.h>
#include <fmt/format.h>

#include "app/commands.hpp"
#include "core/embedded_file.hpp"
#include "core/file_descriptor.hpp"
#include "core/text.hpp"
#include "io/deck/suggestion.hpp"

namespace spillway {

std::vector<EmbeddedFile> shipped_decks();

namespace {

std::string name_of(const EmbeddedFile& deck) {
  return std::filesystem::path(deck.name).stem();
}

/// Each with the comment that it starts with.
void list_examples() {
  for (const EmbeddedFile& deck : shipped_decks()) {
    std::string comment;
    for (std::string_view rest = deck.text; rest.starts_with("# ");) {
      comment += rest.substr(1, rest.find('\n') - 1);
      rest.remove_prefix(rest.find('\n') + 1);
    }
    const std::size_t end = comment.find(". ");
    std::cout << fmt::format("{:<25}{}\n", name_of(deck),
                             comment.substr(0, end == std::string::npos ? end : end + 1));
  }
}

EmbeddedFile find_example(const std::string& name) {
  const std::vector<EmbeddedFile> decks = shipped_decks();
  std::vector<std::string> names;
  for (const EmbeddedFile& deck : decks) {
    const std::string& own = names.emplace_back(name_of(deck));
    if (lower_case(name) == own || lower_case(name) == own + ".toml") {
      return deck;
    }
  }
  const auto nearest = nearest_name(name, {names.begin(), names.end()});
  throw InputError(fmt::format("there is no example '{}'; {}`spillway example` lists them", name,
                               nearest ? fmt::format("did you mean '{}'? ", *nearest) : ""));
}

}  // namespace

ExitStatus example_command(const std::optional<std::string>& name,
                           const std::optional<std::string>& file) {
  if (!name) {
    list_examples();
    return ExitStatus::done;
  }
  const EmbeddedFile deck = find_example(*name);
  const std::filesystem::path path = file.value_or(name_of(deck) + ".toml");
  if (std::filesystem::exists(std::filesystem::symlink_status(path))) {
    throw InputError(
        fmt::format("{} is there already; give another name, as in `spillway example {} new.toml`",
                    path.string(), name_of(deck)));
  }
  // In inputs/, a deck finds another's output a folder further up.
  const std::string text = std::regex_replace(deck.text, std::regex(R"("\.\./out/)"), "\"out/");
  FileDescriptor(path, O_WRONLY | O_CREAT | O_EXCL).append(text);
  std::cout << "wrote    " << path.string() << '\n';
  return ExitStatus::done;
}

}  // namespace spillway
