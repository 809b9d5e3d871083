#include "bridge/config/setting_value.h"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

#include "backends/common/text.h"

namespace erp_bridge {

namespace fs = std::filesystem;

Seconds SettingValue<Seconds>::parse(const SettingText& given, const Rules& /*rules*/) {
  constexpr int64_t kDay = 86400;
  const auto seconds = Decimal::parse(trim(given.text));
  if (!seconds || *seconds <= Decimal() || *seconds > Decimal(kDay)) {
    throw BadValue("'{}' must be a number of seconds above 0 and at most {}, not \"{}\"",
                   given.name, kDay, excerpt(given.text));
  }
  return {std::stod(seconds->to_string())};
}

std::string SettingValue<Seconds>::show(const Seconds& value) { return encode(value.value); }

Secret SettingValue<Secret>::parse(const SettingText& given, const Rules& /*rules*/) {
  return Secret(std::string(given.text));
}

std::string SettingValue<Secret>::show(const Secret& value) {
  return std::string(value.empty() ? "" : kHiddenSecret);
}

fs::path SettingValue<fs::path>::parse(const SettingText& given, const Rules& /*rules*/) {
  // No shell has been at a path that stands in a file or in a host's configuration.
  const std::string_view text = given.text;
  if (text == "~") return home_folder();
  if (text.starts_with("~/")) return (home_folder() / text.substr(2)).lexically_normal();
  if (text.starts_with('$') || text.starts_with('%')) {
    throw BadValue(
        "'{}' starts with a variable, and none is expanded; write the whole path, or ~/ for your "
        "home folder",
        given.name);
  }
  if (text.starts_with('"') || text.starts_with('\'')) {
    throw BadValue("'{}' has quotes that no shell has removed; leave them out", given.name);
  }
  if (text.size() > 2 && is_letter(text[0]) && text[1] == ':' &&
      (text[2] == '\\' || text[2] == '/')) {
    throw BadValue("'{}' is a Windows path; under WSL, C:\\Users is /mnt/c/Users", given.name);
  }
  return (given.folder / text).lexically_normal();
}

std::vector<std::string> SettingValue<std::vector<std::string>>::parse(const SettingText& given,
                                                                       const Rules& /*rules*/) {
  std::vector<std::string> entries;
  for (const std::string_view entry : split(given.text, ',')) {
    // Taken as one entry, such a list would match nothing and so protect nothing.
    if (trim(entry).find_first_of(";[]\"\n") != std::string_view::npos ||
        trim(entry).starts_with('-')) {
      throw BadValue("'{}' must be plain names with commas between them, not \"{}\"", given.name,
                     excerpt(given.text));
    }
    if (!trim(entry).empty()) entries.emplace_back(trim(entry));
  }
  return entries;
}

std::string SettingValue<std::vector<std::string>>::show(const std::vector<std::string>& value) {
  return join(value, ",");
}

std::optional<Url> SettingValue<std::optional<Url>>::parse(const SettingText& given,
                                                           const Rules& /*rules*/) {
  try {
    return Url::parse(trim(given.text));
  } catch (const BadValue& error) {
    throw BadValue("'{}' {}", given.name, error.what());
  }
}

fs::path home_folder() {
  if (const char* home = std::getenv("HOME"); home != nullptr && *home != '\0') return home;
  if (const passwd* account = ::getpwuid(::getuid())) return account->pw_dir;
  throw Error("There is no home folder to keep data in; set DATA_DIR.");
}

}  // namespace erp_bridge
