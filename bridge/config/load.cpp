#include "bridge/config/load.h"

#include <unistd.h>

#include <algorithm>

#include "backends/common/files.h"
#include "backends/common/text.h"
#include "backends/office/text_file.h"
#include "bridge/config/dotenv.h"
#include "bridge/config/setting_table.h"
#include "bridge/config/setting_value.h"
#include "bridge/config/yaml_file.h"

namespace erp_bridge {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxFileBytes = 1 << 20;
constexpr std::string_view kDefaultBackendUrl = "http://localhost:8069";

// Takes a name in any of its spellings: max_rows, MAX_ROWS, max-rows.
const Setting* find_setting(std::string_view name) {
  const auto& table = setting_table();
  const auto found =
      std::ranges::find(table, replace_all(ascii_lower(name), "-", "_"), &Setting::key);
  return found != table.end() ? &*found : nullptr;
}

std::string suggestion(std::string_view name, std::string Setting::* spelling) {
  std::vector<std::string_view> known;
  for (const Setting& setting : setting_table()) known.push_back(setting.*spelling);
  if (spelling == &Setting::key) {
    for (const StructuredSetting& setting : structured_settings()) known.push_back(setting.key);
  }
  return did_you_mean(name, known);
}

// A folder is not a settings file: Python users often have one called .env.
bool is_there(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(file, ignored) && !fs::is_directory(file, ignored);
}

class Loader {
 public:
  explicit Loader(const SettingSources& sources) : sources_(sources) {}

  Configuration load() {
    read_files();
    for (const Setting& setting : setting_table()) {
      if (const auto found = sources_.environment.find(setting.variable);
          found != sources_.environment.end()) {
        apply(setting, {setting.variable, found->second, sources_.working_dir}, "environment");
      }
      if (const auto found = sources_.flags.find(setting.key); found != sources_.flags.end()) {
        apply(setting, {setting.flag, found->second, sources_.working_dir}, "command line");
      }
    }
    warn_of_ignored_sources();
    fill_derived_defaults(result_.settings);
    return std::move(result_);
  }

 private:
  void read_files() {
    fs::path named = SettingValue<fs::path>::parse(
        {"--config", sources_.config_file.value_or("erp-bridge.yaml").native(),
         sources_.working_dir},
        {});
    // An assistant that was given only the .env must not miss privacy rules that came later.
    if (const fs::path yaml = named.parent_path() / "erp-bridge.yaml";
        named.filename() == ".env" && is_there(named) && is_there(yaml)) {
      named = yaml;
    }
    if (ascii_lower(named.filename().string()).ends_with(".env")) {
      read_dotenv(named);
      return;
    }
    if (sources_.config_file || is_there(named)) read_yaml(named);
    if (const fs::path dotenv = named.parent_path() / ".env"; is_there(dotenv)) read_dotenv(dotenv);
    if (!sources_.config_file) warn_of_misnamed_files();
  }

  // Its rules would protect nothing, and nothing else would say so.
  void warn_of_misnamed_files() {
    for (const auto& [name, meant] :
         {std::pair("erp-bridge.yml", "erp-bridge.yaml"), {".env.txt", ".env"}}) {
      if (!is_there(sources_.working_dir / name)) continue;
      result_.warnings.push_back(fmt::format("{} is not read; the name must be {}.",
                                             (sources_.working_dir / name).string(), meant));
    }
  }

  // Invented figures must not pass for the company's.
  void warn_of_ignored_sources() {
    const Settings& settings = result_.settings;
    if (!settings.demo || result_.origins.at("demo") == "command line") return;
    if (!settings.backend_url && !settings.has_source_besides_erp()) return;
    result_.warnings.push_back(
        fmt::format("{}: DEMO is on, so every answer is about the demo company and your own "
                    "sources are ignored.",
                    result_.origins["demo"]));
  }

  std::string read(const fs::path& file) {
    result_.files.push_back(file);
    return office::text_of_file(read_file(file, kMaxFileBytes));
  }

  void read_yaml(const fs::path& file) {
    for (const FileEntry& entry : parse_yaml_settings(read(file), file.string())) {
      const std::string origin = fmt::format("{}:{}", file.string(), entry.line);
      const auto structured =
          std::ranges::find(structured_settings(), entry.name, &StructuredSetting::key);
      if (structured != structured_settings().end()) {
        apply(*structured, entry, file);
        continue;
      }
      const Setting* setting = find_setting(entry.name);
      if (setting == nullptr) {
        throw Error("{}: unknown setting '{}'.{}", origin, excerpt(entry.name),
                    suggestion(entry.name, &Setting::key));
      }
      if (entry.structure && !(entry.is_plain_list && setting->is_list)) {
        throw Error("{}: '{}' takes {}.", origin, entry.name,
                    setting->is_list ? "a plain list" : "one value");
      }
      apply(*setting, {entry.name, entry.value, file.parent_path()}, origin);
    }
  }

  // Other programs may share the file, so an unknown name matters only if it looks like a typo.
  void read_dotenv(const fs::path& file) {
    for (const FileEntry& entry : parse_dotenv(read(file), file.string())) {
      const std::string origin = fmt::format("{}:{}", file.string(), entry.line);
      if (const Setting* setting = find_setting(entry.name)) {
        if (const auto earlier = result_.origins.find(setting->key);
            earlier != result_.origins.end() && earlier->second.starts_with(file.string() + ":") &&
            !trim(entry.value).empty()) {
          result_.warnings.push_back(
              fmt::format("{}: '{}' replaces the one at {}.", origin, entry.name, earlier->second));
        }
        apply(*setting, {entry.name, entry.value, file.parent_path()}, origin);
      } else if (const std::string hint = suggestion(entry.name, &Setting::variable);
                 !hint.empty()) {
        result_.warnings.push_back(
            fmt::format("{}: '{}' is not a setting and is ignored.{}", origin, entry.name, hint));
      }
    }
  }

  void apply(const Setting& setting, const SettingText& given, const std::string& origin) {
    if (trim(given.text).empty()) return;
    try {
      setting.assign(result_.settings, given);
    } catch (const BadValue& error) {
      throw Error("{}: {}.", origin, error.what());
    }
    result_.origins[setting.key] = origin;
  }

  void apply(const StructuredSetting& setting, const FileEntry& entry, const fs::path& file) {
    if (!entry.structure && trim(entry.value).empty()) return;
    const JsonDocument given = entry.structure ? JsonDocument::parse(entry.structure->json())
                                               : JsonDocument::of_string(entry.value);
    try {
      setting.assign(result_.settings, given.root());
    } catch (const BadValue& error) {
      throw Error("{}:{}: {}.", file.string(),
                  entry.structure ? entry.structure->line_of(error.path) : entry.line,
                  error.what());
    }
    result_.origins[setting.key] = fmt::format("{}:{}", file.string(), entry.line);
  }

  void fill_derived_defaults(Settings& settings) const {
    if (settings.data_dir.empty()) {
      const auto xdg = sources_.environment.find("XDG_DATA_HOME");
      const bool usable = xdg != sources_.environment.end() && xdg->second.starts_with('/');
      settings.data_dir =
          (usable ? fs::path(xdg->second) : home_folder() / ".local/share") / "erp-bridge";
    }
    if (settings.audit_log.empty()) settings.audit_log = settings.data_dir / "audit.jsonl";
    if (!settings.backend_url && !settings.demo && !settings.has_source_besides_erp()) {
      settings.backend_url = Url::parse(kDefaultBackendUrl);
    }
  }

  const SettingSources& sources_;
  Configuration result_;
};

}  // namespace

std::map<std::string, std::string> process_environment() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const size_t equals = text.find('='); equals != std::string_view::npos) {
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return variables;
}

Configuration load_configuration(const SettingSources& sources) { return Loader(sources).load(); }

}  // namespace erp_bridge
