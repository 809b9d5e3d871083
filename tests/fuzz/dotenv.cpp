#include "bridge/config/dotenv.h"

#include <algorithm>

#include "backends/common/text.h"
#include "tests/fuzz/target.h"

namespace erp_bridge::fuzz {
namespace {

std::string line_of(std::string_view name, std::string_view value) {
  const std::string escaped = replace_all(replace_all(value, "\\", "\\\\"), "\"", "\\\"");
  return fmt::format("{}=\"{}\"\n", name, escaped);
}

std::string written(const std::vector<FileEntry>& entries) {
  std::string text;
  for (const FileEntry& entry : entries) text += line_of(entry.name, entry.value);
  return text;
}

void check_as_file(std::string_view text) try {
  const std::vector<FileEntry> entries = parse_dotenv(text, ".env");
  const std::string unix_text = unix_line_ends(text);
  const std::vector<std::string_view> lines = split(unix_text, '\n');
  for (const FileEntry& entry : entries) {
    const std::string_view line = lines.at(static_cast<size_t>(entry.line - 1));
    require(line.find(entry.name) < line.find('='), "a name stands on its entry's line", line);
    require(!find_invalid_utf8(entry.value), "a value is UTF-8");
  }
  const auto again = unless_refused<Error>([&] { return parse_dotenv(written(entries), ".env"); });
  require(again && written(*again) == written(entries), "entries read back as they were written");
} catch (const Error& error) {
  const std::string_view message = error.what();
  require(message.starts_with(".env:"), "an error names the file", message);
  require(message.find("hunter") == std::string_view::npos, "an error quotes no value", message);
}

void check_as_value(std::string_view value) {
  if (find_invalid_utf8(value) || value.find('\0') != std::string_view::npos) return;
  const std::vector<FileEntry> entries = parse_dotenv(line_of("A", value) + "B=1", ".env");
  require(entries.size() == 2 && entries[0].value == unix_line_ends(value),
          "any text can be a quoted value");
}

}  // namespace

void check(std::string_view input) {
  check_as_file(input);
  check_as_value(input);
}

}  // namespace erp_bridge::fuzz
