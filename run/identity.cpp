#include "run/identity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "io/volume/fingerprint.hpp"
#include "io/volume/lent_array.hpp"
#include "io/volume/open_volume.hpp"
#include "solvers/sections/voxels.hpp"

namespace spillway {
namespace {

using Values = Deck::Values;

constexpr const char* saved_settings = "settings";
constexpr const char* shot_choices = "what each shot takes";

/// Long values are shown from just before the place where they part.
std::string describe_change(const std::string& key, std::string_view before, std::string_view now) {
  constexpr std::size_t shown = 60;
  const std::size_t same =
      std::mismatch(before.begin(), before.end(), now.begin(), now.end()).first - before.begin();
  const std::size_t from = same > shown ? same - shown / 2 : 0;
  const auto part = [&](std::string_view value) {
    return fmt::format("{}{}{}", from > 0 ? "..." : "",
                       value.empty() ? "not set" : value.substr(from, shown + 10),
                       value.size() > from + shown + 10 ? "..." : "");
  };
  return fmt::format("{} was {} and is {}", key, part(before), part(now));
}

std::string newest_settings(const OutputFolder& folder) {
  for (std::vector<Index> steps = folder.steps_of(output_names::checkpoint); !steps.empty();
       steps.pop_back()) {
    try {
      return checkpoint::Reader(folder / output_names::checkpoint(steps.back()))
          .text(saved_settings);
    } catch (const checkpoint::Damage&) {
      // The run reports it, when it looks for the checkpoint to load.
    }
  }
  return "";
}

/// The rest of the file, which may be far larger, is never read.
std::string fingerprint_of_crop(const DeckValue& image, Ranks& ranks) {
  const std::unique_ptr<Volume> voxels = open_cropped_image(image);
  return fingerprint(
      ranks.values(image["file"].blame([&] { return checksum_of(*voxels, ranks.portion()); })));
}

/// A file's bytes hold its shape and header too.
std::string fingerprint_of_array(const DeckValue& key, Ranks& ranks) {
  return key.blame([&] {
    const auto [samples, header] = open_volume({.file = key.text(), .lent = key.lent_array()});
    std::string said = fmt::format("{} {} {}", header.scale, header.offset, header.unit);
    for (const LentArray::Dimension& along : key.lent_array()->dimensions) {
      if (along.coordinates) {
        const std::vector<double> places = values_of(key.text(), along.coordinates);
        said += fmt::format(", {} from {} to {} {}", along.name, places.front(), places.back(),
                            along.attributes.text("units").value_or(""));
      }
    }
    return fmt::format("an array of {}, {} ({})", format_shape(samples->shape()),
                       fingerprint(ranks.values(checksum_of(*samples, ranks.portion()))), said);
  });
}

}  // namespace

void continue_newest_checkpoint(Deck& deck, const OutputFolder& folder, Ranks& ranks) {
  const std::string text = ranks.first_text(ranks.leads() ? newest_settings(folder) : "");
  if (!text.empty()) {
    deck.continue_from(nlohmann::json::parse(text).get<Values>());
  }
}

bool Identity::may_change(const std::string& key) const {
  return std::ranges::any_of(adjustable_, [&](const std::string& parent) {
    return key == parent || key.starts_with(parent + ".");
  });
}

Identity::Identity(const Problem& problem)
    : adjustable_(problem.equation->adjustable_keys), values_(problem.deck.values()) {
  if (const auto& survey = problem.equation->survey) {  // Its finished shots cannot be changed.
    adjustable_.clear();
    values_[shot_choices] = survey->choices;
  }
  adjustable_.insert(adjustable_.end(),
                     {"run", "checkpoint", "output", "time.end", "time.steps", "receivers.segy"});
  std::erase_if(values_, [this](const auto& entry) { return may_change(entry.first); });
  std::map<std::vector<std::filesystem::path>, std::string> known;
  const DeckValue image = problem.deck.root()["image"];
  const std::string cropped = image["crop"] && image["file"] ? image["file"].key() : "";
  for (const auto& [key, array] : problem.deck.lent_inputs()) {
    if (key != cropped) {
      values_[key] = fingerprint_of_array(problem.deck.root()[key], problem.ranks);
    }
  }
  for (const auto& input : problem.deck.inputs()) {
    if (input.first == cropped) {
      continue;
    }
    std::string& contents = known[input.second];
    if (contents.empty()) {
      const Checksum own = problem.deck.root()[input.first].blame(
          [&] { return checksum_of(input.second, problem.ranks.portion()); });
      contents = "a file of " + fingerprint(problem.ranks.values(own));
    }
    values_[input.first] = contents;
  }
  if (!cropped.empty()) {
    values_[cropped] = "a crop of " + fingerprint_of_crop(image, problem.ranks);
  }
  values_[reference_key] = fmt::format("{}", problem.equation->main_field().reference);
  values_.insert(problem.deck.choices().begin(), problem.deck.choices().end());
  for (auto& [key, value] : values_) {
    value = valid_utf8(value);  // JSON holds nothing else, but an override may.
  }
}

void Identity::save(checkpoint::Writer& file) const {
  file.add_text(saved_settings, nlohmann::json(values_).dump(1));
}

void Identity::check_unchanged(const Deck& deck, const checkpoint::Reader& file,
                               const std::filesystem::path& path) const {
  constexpr std::size_t most_named = 8;
  std::vector<std::string> changes = changes_since(file);
  if (changes.size() > most_named) {
    changes[most_named] = fmt::format("and {} more", changes.size() - most_named);
    changes.resize(most_named + 1);
  }
  if (!changes.empty()) {
    deck.root().refuse(fmt::format(
        "cannot resume {}, because the problem has changed:\n  {}\nUndo that, choose another "
        "output.directory, or leave out --resume and give --overwrite to start afresh",
        path.string(), fmt::join(changes, "\n  ")));
  }
}

std::vector<std::string> Identity::changes_since(const checkpoint::Reader& file) const {
  auto saved = nlohmann::json::parse(file.text(saved_settings)).get<Values>();
  // Stating the float32 that was chosen is how a user keeps it in a longer run.
  const std::string precision = "grid.precision";
  if (saved[choice_prefix + precision] == "4" && values_.contains(precision)) {
    saved[precision] = name_of(Precision::float32);
  }
  for (const auto& [key, value] : values_) {
    saved.try_emplace(key);
  }
  std::vector<std::string> changes;
  std::vector<std::string> consequences;
  for (const auto& [key, before] : saved) {
    const std::string now = values_.contains(key) ? values_.at(key) : "";
    // The run has taken its choices from the checkpoint, where they still apply.
    if (before != now && !may_change(key) && !key.starts_with(choice_prefix) &&
        key != reference_key) {
      (key == shot_choices ? consequences : changes).push_back(describe_change(key, before, now));
    }
  }
  return changes.empty() ? consequences : changes;
}

}  // namespace spillway
