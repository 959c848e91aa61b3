#include "app/stop_signals.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <string_view>
#include <system_error>

#include <unistd.h>

namespace spillway {
namespace {

std::atomic<int> received_signal = 0;

void note_signal(int number) {
  int none = 0;  // A launcher may follow the first with another of its own.
  received_signal.compare_exchange_strong(none, number);
  if (number == SIGINT) {
    constexpr std::string_view message =
        "\nnote: stopping with a checkpoint after this pass; Ctrl-C again quits without one\n";
    const int interrupted_error = errno;
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
    errno = interrupted_error;
  }
}

void handle(int number, void (*handler)(int), unsigned flags = 0) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(SA_RESTART | flags);
  if (sigaction(number, &action, nullptr) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot handle signals");
  }
}

}  // namespace

void defer_stop_signals() {
  handle(SIGTERM, note_signal);
  handle(SIGUSR1, note_signal);
  // nohup starts a program with SIGHUP ignored.
  if (struct sigaction hangup{};
      sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
    handle(SIGHUP, note_signal);
  }
  // A write to a closed pipe then merely fails. Unlike SIG_IGN, children do not inherit a handler.
  handle(SIGPIPE, [](int) {});
}

void defer_interrupt(bool second_quits) {
  handle(SIGINT, note_signal, second_quits ? SA_RESETHAND : 0);
}

std::optional<std::string> stop_signal() {
  switch (received_signal) {
    case SIGHUP:
      return "SIGHUP";
    case SIGINT:
      return "SIGINT";
    case SIGTERM:
      return "SIGTERM";
    case SIGUSR1:
      return "SIGUSR1";
    default:
      return std::nullopt;
  }
}

}  // namespace spillway
