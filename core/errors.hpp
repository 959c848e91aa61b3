#pragma once

#include <stdexcept>

namespace spillway {

/// Something the user supplied cannot be used. The message names the cause and the cure. Exit 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A run that was accepted could not finish: divergence, I/O or the device. Exit 3.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Set-up was stopped on request, before the run had anything to save or had touched its folder.
class Interruption : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace spillway
