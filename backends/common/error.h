#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace erp_bridge {

// A failure whose message is fit to show: the cause and the fix, with no secret and no data.
// Any other exception is an internal fault, and its text never reaches a caller.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// The request was at fault, or a guard stopped it. The audit log calls this "rejected".
class Refusal : public Error {
 public:
  using Error::Error;
};

// A value does not have the expected type or form.
class BadValue : public Error {
 public:
  using Error::Error;

  BadValue at(std::string where) && {
    path = std::move(where);
    return std::move(*this);
  }

  std::string path;  // where it stands in its document, if that is known: lines[0].quantity
};

}  // namespace erp_bridge
