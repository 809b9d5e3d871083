#include "bridge/access/audit_search.h"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "backends/common/date.h"
#include "backends/common/files.h"
#include "backends/common/json_reader.h"
#include "backends/common/json_writer.h"
#include "backends/common/text.h"

namespace erp_bridge {
namespace {

namespace fs = std::filesystem;
using std::chrono::seconds;

std::optional<seconds> parse_age(std::string_view text) {
  uint16_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end + 1 != text.data() + text.size()) return std::nullopt;
  switch (*end) {
    case 's': return seconds(count);
    case 'm': return std::chrono::minutes(count);
    case 'h': return std::chrono::hours(count);
    case 'd': return std::chrono::days(count);
    default: return std::nullopt;
  }
}

bool starts_a_timestamp(std::string_view text) {
  constexpr std::string_view kLatest = "9999-19-39T29:59:59.999";
  const auto fits = [](char given, char latest) {
    return is_digit(latest) ? is_digit(given) && given <= latest : given == latest;
  };
  return text.size() <= kLatest.size() && Date::parse(text.substr(0, 10)) &&
         std::equal(text.begin(), text.end(), kLatest.begin(), fits);
}

// Newest first.
std::vector<fs::path> rotated_files(const fs::path& log) {
  const std::string prefix = log.filename().string() + ".";
  std::vector<fs::path> files;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(log.parent_path(), no_folder)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(prefix) && name.ends_with('Z')) files.push_back(entry.path());
  }
  std::ranges::sort(files, std::greater());
  return files;
}

class Search {
 public:
  Search(const AuditFilter& filter, const std::function<bool(std::string_view)>& found)
      : filter_(filter), found_(found) {
    for (const auto& [key, value] : exact_members()) {
      if (!value.empty()) needles_.push_back(JsonWriter().key(key).string(value).take());
    }
  }

  size_t damaged() const { return damaged_; }

  // From its end. Returns whether to go on.
  bool read(const fs::path& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!file && errno == ENOENT) return true;
    const auto unreadable = [&] {
      return Error("The audit log {} cannot be read ({}).", path.string(), last_system_error());
    };
    struct stat status{};
    if (!file || ::fstat(file.get(), &status) != 0) throw unreadable();
    // The log may be rotated during the search, and so turn up under two names.
    if (!seen_.insert(status.st_ino).second) return true;

    constexpr off_t kBlock = 1 << 20;
    std::string text;
    for (off_t end = status.st_size; end > 0;) {
      const off_t length = std::min(end, kBlock);
      end -= length;
      text.insert(0, static_cast<size_t>(length), '\0');
      if (::pread(file.get(), text.data(), static_cast<size_t>(length), end) < 0)
        throw unreadable();
      for (size_t at = 0; (at = text.rfind('\n')) != std::string::npos; text.resize(at)) {
        if (!consider(std::string_view(text).substr(at + 1))) return false;
      }
    }
    return consider(text);
  }

 private:
  std::array<std::pair<std::string_view, std::string_view>, 3> exact_members() const {
    return {{{"user", filter_.user}, {"tool", filter_.tool}, {"status", filter_.status}}};
  }

  bool is_in_period(std::string_view time) const {
    return time >= filter_.since && time.substr(0, filter_.until.size()) <= filter_.until;
  }

  // Most lines can be ruled out without parsing them.
  bool may_match(std::string_view line) const {
    constexpr std::string_view kStart = R"({"time":")";
    if (line.starts_with(kStart) && !is_in_period(line.substr(kStart.size()))) return false;
    return std::ranges::all_of(needles_, [&](const std::string& needle) {
      return line.find(needle) != std::string_view::npos;
    });
  }

  bool consider(std::string_view line) {
    if (line.empty() || !may_match(line)) return true;
    const auto entry = JsonDocument::try_parse(line, {.depth = 128});
    if (!entry || !entry->root()["time"].is_string()) {
      ++damaged_;
      return true;
    }
    for (const auto& [key, value] : exact_members()) {
      if (!value.empty() && entry->root()[key].string_or_empty() != value) return true;
    }
    return !is_in_period(entry->root()["time"].string()) || found_(line);
  }

  const AuditFilter& filter_;
  const std::function<bool(std::string_view)>& found_;
  std::vector<std::string> needles_;
  std::set<ino_t> seen_;
  size_t damaged_ = 0;
};

}  // namespace

std::string audit_time(std::string_view text, std::chrono::system_clock::time_point now) {
  if (const auto age = parse_age(text)) {
    return fmt::format("{:%FT%T}", fmt::gmtime(std::chrono::system_clock::to_time_t(now - *age)));
  }
  std::string time = replace_all(ascii_upper(trim(text)), " ", "T");
  if (time.ends_with('Z')) time.pop_back();
  if (!starts_a_timestamp(time)) {
    throw Error(
        "'{}' is not a time; write 2027-01-31 or 2027-01-31T09:30, in UTC, or an age such as 15m, "
        "2h or 7d.",
        excerpt(text));
  }
  return time;
}

size_t search_audit_log(const fs::path& log, const AuditFilter& filter,
                        const std::function<bool(std::string_view)>& found) {
  Search search(filter, found);
  if (!search.read(log)) return search.damaged();
  for (const fs::path& file : rotated_files(log)) {
    if (!search.read(file)) break;
  }
  return search.damaged();
}

}  // namespace erp_bridge
