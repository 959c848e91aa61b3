#include "io/volume/slice_series.hpp"

#include <cmath>
#include <map>
#include <set>

#include <fnmatch.h>

#include "core/text.hpp"
#include "io/volume/formats.hpp"
#include "io/volume/refusal.hpp"

namespace spillway::volume {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view digits = "0123456789";

/// A file's stem, with its numbers taken out.
struct SliceName {
  std::string form;  ///< With "/", which no name has, for each number.
  std::vector<double> numbers;
  std::vector<Range> places;  ///< Of each in the stem.
};

/// With `decimals`, a stem with a single point holds a position, as in "z_0.25".
SliceName parse_name(const fs::path& file, bool decimals) {
  const std::string stem = lower_case(file.stem().string());
  const bool has_decimals = decimals && std::ranges::count(stem, '.') == 1;
  SliceName name;
  for (std::size_t at = 0; at < stem.size();) {
    if (digits.find(stem[at]) == std::string_view::npos) {
      name.form += stem[at++];
      continue;
    }
    const std::size_t end =
        std::min(stem.find_first_not_of(has_decimals ? "0123456789." : digits, at), stem.size());
    name.numbers.push_back(std::strtod(stem.substr(at, end - at).c_str(), nullptr));
    name.places.push_back({static_cast<Index>(at), static_cast<Index>(end)});
    if (name.form.ends_with('-')) {
      name.form.pop_back();  // A position may pass through 0.
    }
    name.form += '/';
    at = end;
  }
  return name;
}

/// Sorts "slice2" before "Slice10": each number loses its leading zeros and gains its length.
std::string natural_sort_key(const std::string& name) {
  const std::string text = lower_case(name);
  std::string key;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_not_of(digits, at), text.size());
    if (end == at) {
      key += text[at++];
    } else {
      const std::size_t start = std::min(text.find_first_not_of('0', at), end);
      key += fmt::format("{:03}{}", end - start, text.substr(start, end - start));
      at = end;
    }
  }
  return key;
}

/// A pattern for the series that `files[member]` is of. It leaves open the number that counts the
/// slices, which is the one with the most values.
std::string pattern_for(const std::vector<fs::path>& files, const std::vector<SliceName>& names,
                        std::size_t member) {
  const SliceName& own = names[member];
  std::vector<std::set<double>> values(own.numbers.size());
  for (const SliceName& name : names) {
    for (std::size_t i = 0; i < values.size() && name.form == own.form; ++i) {
      values[i].insert(name.numbers[i]);
    }
  }
  std::string stem = files[member].stem();
  if (!values.empty()) {
    const Range letters =
        own.places[std::ranges::max_element(values, {}, &std::set<double>::size) - values.begin()];
    stem.replace(letters.begin, letters.size(), "[0-9]*");
  }
  return (files[member].parent_path().filename() / stem).string() +
         files[member].extension().string();
}

[[noreturn]] void refuse_mixture(const fs::path& place, const std::vector<fs::path>& files,
                                 const std::vector<SliceName>& names, std::size_t one,
                                 std::size_t other) {
  refuse(place,
         "holds more than one series of slices, as {} and {} show; pick one by a pattern, such as "
         "\"{}\", or move the other files away",
         files[one].filename().string(), files[other].filename().string(),
         pattern_for(files, names, one));
}

/// The positions of the files that have each form of name, the commonest first.
std::vector<std::vector<std::size_t>> by_form(const std::vector<SliceName>& names) {
  std::map<std::string, std::vector<std::size_t>> forms;
  for (std::size_t i = 0; i < names.size(); ++i) {
    forms[names[i].form].push_back(i);
  }
  std::vector<std::vector<std::size_t>> groups;
  groups.reserve(forms.size());
  for (auto& [form, members] : forms) {
    groups.push_back(std::move(members));
  }
  std::ranges::stable_sort(groups, std::greater(), &std::vector<std::size_t>::size);
  return groups;
}

std::vector<SliceName> parse_names(const std::vector<fs::path>& files, bool decimals) {
  std::vector<SliceName> names(files.size());
  std::ranges::transform(files, names.begin(),
                         [=](const fs::path& file) { return parse_name(file, decimals); });
  return names;
}

/// From each name's number at a position to the next's.
std::vector<double> steps_at(const std::vector<SliceName>& names, std::size_t position) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < names.size(); ++i) {
    steps.push_back(names[i].numbers[position] - names[i - 1].numbers[position]);
  }
  return steps;
}

/// Whether one of their numbers rises evenly, whatever dates or positions stand beside it.
bool has_even_counter(const std::vector<SliceName>& names) {
  if (by_form(names).size() != 1) {
    return false;
  }
  for (std::size_t position = 0; position < names[0].numbers.size(); ++position) {
    const auto [least, most] = std::ranges::minmax(steps_at(names, position));
    if (least > 0 && most <= 1.5 * least) {
      return true;
    }
  }
  return false;
}

/// For names of one form that have no even counter.
std::string check_numbers(const fs::path& place, const std::vector<fs::path>& files,
                          const std::vector<SliceName>& names) {
  const std::vector<double>& first = names.front().numbers;
  const std::size_t counter =
      std::ranges::mismatch(first, names.back().numbers).in1 - first.begin();
  const std::vector<double> steps =
      counter < first.size() ? steps_at(names, counter) : std::vector{0.0};
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i] < 0) {
      refuse(place,
             "has names that do not sort as their numbers do, such as {} before {}; number the "
             "slices 0, 1, 2 and so on",
             files[i].filename().string(), files[i + 1].filename().string());
    }
    if (steps[i] == 0) {
      refuse_mixture(place, files, names, i,
                     names[i].numbers == names[i + 1].numbers ? i + 1 : files.size() - 1);
    }
  }
  const double least = std::ranges::min(steps);
  const auto is_long = [least](double step) { return step > 1.5 * least; };
  const auto gap = std::ranges::find_if(steps, is_long);
  const std::string between =
      fmt::format("between {} and {}", files[gap - steps.begin()].filename().string(),
                  files[gap - steps.begin() + 1].filename().string());
  if (2 * std::ranges::count_if(steps, is_long) < std::ssize(steps)) {
    refuse(place, "lacks slices {}; restore them or, if none are missing, number the files evenly",
           between);
  }
  return fmt::format("is numbered unevenly, first {}; check that no slice is missing", between);
}

}  // namespace

std::vector<fs::path> slice_files(const fs::path& place) {
  std::error_code error;
  const bool is_folder = fs::is_directory(place, error);
  const fs::path folder = is_folder ? place : place.parent_path();
  const std::string pattern = is_folder ? "*" : place.filename();
  std::vector<std::pair<std::string, fs::path>> keyed;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    const fs::path name = entry->path().filename();
    if (fnmatch(pattern.c_str(), name.c_str(), FNM_PERIOD | FNM_CASEFOLD) == 0 &&
        (has_tiff_extension(name) || has_png_extension(name))) {
      keyed.emplace_back(natural_sort_key(name.stem().string()), folder / name);
    }
  }
  if (error) {
    refuse(place, "cannot be listed: {}; check the path and its permissions", error.message());
  }
  // Beside TIFF slices, a PNG file is a picture of them.
  const auto is_png = [](const auto& entry) { return has_png_extension(entry.second); };
  if (!std::ranges::all_of(keyed, is_png)) {
    std::erase_if(keyed, is_png);
  }
  if (keyed.empty()) {
    refuse(place, "{} no TIFF slices or PNG slices; name a file, or the folder of slices",
           is_folder ? "is a folder with" : "matches");
  }
  std::ranges::sort(keyed);
  std::vector<fs::path> files(keyed.size());
  std::ranges::transform(keyed, files.begin(), [](const auto& entry) { return entry.second; });
  return files;
}

std::string check_series(const fs::path& place, const std::vector<fs::path>& files) {
  if (files.size() < 2) {
    return "";
  }
  const std::vector<SliceName> names = parse_names(files, true);
  if (has_even_counter(names) || has_even_counter(parse_names(files, false))) {
    return "";
  }
  const std::vector<std::vector<std::size_t>> groups = by_form(names);
  if (groups.size() == 1) {
    return check_numbers(place, files, names);
  }
  if (groups[1].size() > 1 || 4 * groups[0].size() >= 3 * files.size()) {
    refuse_mixture(place, files, names, groups[0].front(), groups[1].front());
  }
  return fmt::format(
      "holds files that are not one numbered series, so they are stacked by name, "
      "from {} to {}; check that order",
      files.front().filename().string(), files.back().filename().string());
}

}  // namespace spillway::volume
