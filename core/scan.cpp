#include "core/scan.hpp"

#include <utility>

namespace spillway {
namespace {

thread_local const ScanWatch::Listener* scan_listener = nullptr;
thread_local std::string_view scan_subject = "the input";

}  // namespace

ScanWatch::ScanWatch(Listener listener) : listener_(std::move(listener)) {
  scan_listener = &listener_;
}

ScanWatch::~ScanWatch() {
  scan_listener = nullptr;
}

ScanSubject::ScanSubject(std::string_view name) : outer_(std::exchange(scan_subject, name)) {}

ScanSubject::~ScanSubject() {
  scan_subject = outer_;
}

void Scan::advance(Index amount) {
  done_ += amount;
  if (scan_listener != nullptr && done_ > 0 && done_ < total_) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    (*scan_listener)(
        {scan_subject, static_cast<double>(done_) / static_cast<double>(total_), elapsed.count()});
  }
}

}  // namespace spillway
