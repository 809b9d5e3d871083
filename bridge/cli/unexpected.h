#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace erp_bridge::cli {

// What the command line could have had.
struct Expected {
  std::string_view command;  // the one that was given, if any
  std::vector<std::string> commands;
  std::vector<std::string> flags;
};

// What is wrong with an argument that the parser had no place for, and what was probably meant.
// It repeats no value, which might be a secret.
std::string explain_unexpected(std::string_view argument, const Expected& expected);

}  // namespace erp_bridge::cli
