#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "backends/common/error.h"

namespace erp_bridge::test {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

inline testing::AssertionResult has(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) {
    return testing::AssertionSuccess() << '"' << part << "\" is in: " << text.substr(0, 2000);
  }
  return testing::AssertionFailure() << '"' << part << "\" is not in: " << text.substr(0, 2000);
}

// The message of the Error that `work` must throw.
template <class Kind = Error>
std::string message_of(auto&& work) {
  try {
    work();
  } catch (const Kind& error) {
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return "";
}

}  // namespace erp_bridge::test
