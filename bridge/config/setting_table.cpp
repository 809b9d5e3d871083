#include "bridge/config/setting_table.h"

#include "backends/common/text.h"
#include "bridge/config/setting_value.h"

namespace erp_bridge {
namespace {

template <class T>
constexpr bool kIsStructured = Record<T>;
template <class T>
constexpr bool kIsStructured<std::vector<T>> = Record<T>;
template <class T>
constexpr bool kIsStructured<std::optional<T>> = Record<T>;
template <class T>
constexpr bool kIsStructured<std::map<std::string, T>> = true;

}  // namespace

const std::vector<Setting>& setting_table() {
  static const std::vector<Setting> table = [] {
    std::vector<Setting> all;
    Settings::fields([&]<class T, class Group>(std::string_view key, T Group::* member,
                                               std::string_view description,
                                               const Rules& rules = {}) {
      if constexpr (!kIsStructured<T>) {
        all.push_back({
            .key = std::string(key),
            .variable = ascii_upper(key),
            .flag = std::same_as<T, Secret> ? "" : "--" + replace_all(key, "_", "-"),
            .description = description,
            .is_switch = std::same_as<T, bool>,
            .is_list = std::same_as<T, std::vector<std::string>>,
            .assign =
                [=](Settings& settings, const SettingText& given) {
                  settings.*member = SettingValue<T>::parse(given, rules);
                },
            .show =
                [=](const Settings& settings) { return SettingValue<T>::show(settings.*member); },
        });
      }
    });
    return all;
  }();
  return table;
}

const std::vector<StructuredSetting>& structured_settings() {
  static const std::vector<StructuredSetting> table = [] {
    std::vector<StructuredSetting> all;
    Settings::fields([&]<class T, class Group>(std::string_view key, T Group::* member,
                                               std::string_view description,
                                               const Rules& rules = {}) {
      if constexpr (kIsStructured<T>) {
        all.push_back({std::string(key), description, [=](Settings& settings, JsonView given) {
                         settings.*member = Codec<T>::read(given, rules, {.key = key});
                       }});
      }
    });
    return all;
  }();
  return table;
}

std::vector<Secret> secrets_in(const Settings& settings) {
  std::vector<Secret> secrets;
  Settings::fields([&]<class T, class Group>(std::string_view, T Group::* member, std::string_view,
                                             const Rules& = {}) {
    if constexpr (requires { &SettingValue<T>::secrets; }) {
      for (const Secret& secret : SettingValue<T>::secrets(settings.*member)) {
        if (!secret.empty()) secrets.push_back(secret);
      }
    }
  });
  return secrets;
}

}  // namespace erp_bridge
