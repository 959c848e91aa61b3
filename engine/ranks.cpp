#include "engine/ranks.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include "core/errors.hpp"

namespace spillway {
namespace {

// The first character of a failure's report.
constexpr char bad_input_mark = 'I';
constexpr char interruption_mark = 'S';
constexpr char failure_mark = 'R';

char mark_of(const std::exception& error) {
  if (dynamic_cast<const Interruption*>(&error) != nullptr) {
    return interruption_mark;
  }
  return dynamic_cast<const InputError*>(&error) != nullptr ? bad_input_mark : failure_mark;
}

std::exception_ptr marked_error(char mark, const std::string& message) {
  if (mark == interruption_mark) {
    return std::make_exception_ptr(Interruption(message));
  }
  return mark == bad_input_mark ? std::make_exception_ptr(InputError(message))
                                : std::make_exception_ptr(RunError(message));
}

std::string machine_name() {
  utsname system{};
  return uname(&system) == 0 ? system.nodename : "";
}

}  // namespace

void Ranks::poll(const std::string& report) {
  if (!failure_) {
    const int first = transport_->least(report.empty() ? size() : rank());
    if (first == size()) {
      return;
    }
    const std::string told = transport_->all_gather(rank() == first ? report : "")[first];
    const std::string message = (first > 0 ? fmt::format("rank {}: ", first) : "") + told.substr(1);
    failure_ = marked_error(told.front(), message);
  }
  std::rethrow_exception(failure_);
}

void Ranks::together(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    if (!transport_ || failure_) {
      throw;
    }
    poll(mark_of(error) + std::string(error.what()));
  }
  meet();
}

void Ranks::meet() {
  if (transport_) {
    poll("");
  }
}

void Ranks::keep_with(const std::string& key) {
  const std::vector<std::string> keys = texts(key);
  if (transport_) {
    transport_->split(static_cast<int>(std::find(keys.begin(), keys.end(), key) - keys.begin()));
  }
}

std::vector<std::string> Ranks::texts(std::string_view own) {
  meet();
  return transport_ ? transport_->all_gather(own) : std::vector{std::string(own)};
}

std::string Ranks::first_text(std::string_view own) {
  for (const std::string& text : texts(own)) {
    if (!text.empty()) {
      return text;
    }
  }
  return "";
}

std::vector<std::string> Ranks::gather(std::string_view own) {
  meet();
  return transport_ ? transport_->gather(own) : std::vector{std::string(own)};
}

void Ranks::shift(int distance, std::span<const std::byte> sent, std::span<std::byte> received) {
  meet();
  transport_->shift(distance, sent, received);
}

std::vector<int> Ranks::neighbours(const std::string& key) {
  const std::vector<std::string> places = texts(machine_name() + "/" + key);
  std::vector<int> found;
  for (int other = 0; other < size(); ++other) {
    if (places[other] == places[rank()]) {
      found.push_back(other);
    }
  }
  return found;
}

Index Ranks::sum_on_machine(Index own, const std::string& key) {
  const std::vector<Index> each = values(own);
  Index sum = 0;
  for (const int other : neighbours(key)) {
    sum += each[other];
  }
  return sum;
}

}  // namespace spillway
