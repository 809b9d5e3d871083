#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "backends/common/codec.h"
#include "backends/common/http_client.h"
#include "backends/common/secret.h"
#include "bridge/config/general_settings.h"

namespace erp_bridge {

// A setting as the user wrote it.
struct SettingText {
  std::string_view name;
  std::string_view text;
  std::filesystem::path folder;  // what a relative path starts from
};

// How a type is read from a setting's text, and shown by `doctor`. `parse` throws BadValue.
// A type that holds secrets also has `secrets`, which lists them.
template <class T>
struct SettingValue {
  static T parse(const SettingText& given, const Rules& rules) {
    return Codec<T>::read(JsonDocument::of_string(given.text).root(), rules, {.key = given.name});
  }
  static std::string show(const T& value) {
    if constexpr (NamedEnum<T>) {
      return std::string(name_of(value));
    } else if constexpr (std::same_as<T, std::string>) {
      return value;
    } else {
      return encode(value);
    }
  }
};

template <>
struct SettingValue<Seconds> {
  static Seconds parse(const SettingText& given, const Rules& rules);
  static std::string show(const Seconds& value);
};

template <>
struct SettingValue<Secret> {
  static Secret parse(const SettingText& given, const Rules& rules);
  static std::string show(const Secret& value);
  static std::vector<Secret> secrets(const Secret& value) { return {value}; }
};

template <>
struct SettingValue<std::filesystem::path> {
  static std::filesystem::path parse(const SettingText& given, const Rules& rules);
  static std::string show(const std::filesystem::path& value) { return value.string(); }
};

template <>
struct SettingValue<std::vector<std::string>> {
  static std::vector<std::string> parse(const SettingText& given, const Rules& rules);
  static std::string show(const std::vector<std::string>& value);
};

template <>
struct SettingValue<std::optional<Url>> {
  static std::optional<Url> parse(const SettingText& given, const Rules& rules);
  static std::string show(const std::optional<Url>& value) { return value ? value->shown() : ""; }
};

// $HOME, or the account's home folder where a host passes no such variable.
std::filesystem::path home_folder();

}  // namespace erp_bridge
