#pragma once

#include <optional>
#include <string>

namespace spillway {

/// From now on SIGTERM, SIGUSR1 and SIGHUP are only noted, for `stop_signal`, and SIGPIPE does
/// nothing.
void defer_stop_signals();

/// The same for SIGINT. With `second_quits`, the one after the next ends the process at once.
void defer_interrupt(bool second_quits);

/// The name of a signal that has come.
std::optional<std::string> stop_signal();

}  // namespace spillway
