#pragma once

#include <cstring>
#include <exception>
#include <functional>

#include "core/range.hpp"
#include "engine/transport.hpp"

namespace spillway {

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

template <class T>
std::vector<T> values_in(std::string_view bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::copy(bytes.begin(), bytes.end(), reinterpret_cast<char*>(values.data()));
  return values;
}

/// The processes of one run; by default, this one alone. Every rank makes the same calls in the
/// same order, inside `together`.
///
/// Each call begins by asking whether any rank has failed. A rank that throws answers that question
/// once, on its way out of `together`, so the others throw too and none is left waiting.
class Ranks {
 public:
  Ranks() = default;
  explicit Ranks(std::unique_ptr<Transport> transport) : transport_(std::move(transport)) {}

  int rank() const { return transport_ ? transport_->rank() : 0; }
  int size() const { return transport_ ? transport_->size() : 1; }
  Portion portion() const { return {rank(), size()}; }
  /// The lead keeps the output folder, and speaks for all.
  bool leads() const { return rank() == 0; }

  /// If `work` throws on any rank, all throw the lowest such rank's error.
  void together(const std::function<void()>& work);
  /// Returns once every rank has come this far.
  void meet();
  /// From now on, the ranks are those that give the same key.
  void keep_with(const std::string& key);

  /// What each rank gives, in their order.
  std::vector<std::string> texts(std::string_view own);
  /// The first that is not empty, if any.
  std::string first_text(std::string_view own);
  /// As `texts`, but of any length, and for the lead alone.
  std::vector<std::string> gather(std::string_view own);
  /// See Transport. It needs two ranks or more.
  void shift(int distance, std::span<const std::byte> sent, std::span<std::byte> received);

  template <class T>
  std::vector<T> values(const T& own) {
    std::vector<T> found;
    for (const std::string& bytes : texts(bytes_of<T>({&own, 1}))) {
      found.push_back(values_in<T>(bytes).front());
    }
    return found;
  }

  template <class T>
  std::vector<T> from_lead(const std::vector<T>& own) {
    return values_in<T>(first_text(leads() ? bytes_of<T>(own) : ""));
  }

  bool lead_says(bool own) { return values(own ? 1 : 0).front() != 0; }

  template <class T>
  T least(T own) {
    return std::ranges::min(values(own));
  }

  template <class T>
  T most(T own) {
    return std::ranges::max(values(own));
  }

  /// The ranks on this machine that give the same key, this one included.
  std::vector<int> neighbours(const std::string& key = "");
  /// Over those ranks.
  Index sum_on_machine(Index own, const std::string& key = "");

 private:
  /// `report` is this rank's error, or empty.
  void poll(const std::string& report);

  std::unique_ptr<Transport> transport_;
  std::exception_ptr failure_;
};

}  // namespace spillway
