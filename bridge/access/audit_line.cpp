#include "bridge/access/audit_line.h"

#include <algorithm>
#include <array>

#include "backends/common/codec.h"
#include "backends/common/date.h"
#include "backends/common/json_writer.h"
#include "backends/common/text.h"
#include "backends/privacy/free_text.h"
#include "backends/privacy/mask.h"
#include "bridge/access/audit_sql.h"

namespace erp_bridge {
namespace {

using privacy::DataClass;

constexpr size_t kLongestText = 16 << 10;
constexpr size_t kLongestSql = 512 << 10;  // more than any that runs
constexpr size_t kLongestName = 128;
constexpr size_t kLongestArguments = 32 << 10;

DataClass class_of_argument(std::string_view name) {
  static constexpr std::array<std::pair<std::string_view, DataClass>, 16> kParts = {{
      {"passw", DataClass::kSecret},
      {"secret", DataClass::kSecret},
      {"token", DataClass::kSecret},
      {"api_key", DataClass::kSecret},
      {"apikey", DataClass::kSecret},
      {"authorization", DataClass::kSecret},
      {"confirmation", DataClass::kSecret},
      {"email", DataClass::kEmail},
      {"phone", DataClass::kPhone},
      {"mobile", DataClass::kPhone},
      {"street", DataClass::kStreet},
      {"address", DataClass::kStreet},
      {"postal", DataClass::kStreet},
      {"birth", DataClass::kBirthDate},
      {"tax_id", DataClass::kTaxId},
      {"iban", DataClass::kBankAccount},
  }};
  const std::string lower = ascii_lower(name);
  const auto* found = std::ranges::find_if(
      kParts, [&](const auto& part) { return lower.find(part.first) != std::string::npos; });
  return found != kParts.end() ? found->second : DataClass::kOrdinary;
}

class LineWriter {
 public:
  LineWriter(const AuditEntry& entry, const std::vector<Secret>& secrets)
      : reason(entry.reason), has_run_(entry.status == CallStatus::kOk), secrets_(secrets) {}

  // Masks first and cuts afterwards, since half an address would not be recognised.
  std::string safe(std::string_view text, size_t longest) const {
    std::string cleaned = hide_secrets(text, secrets_);
    privacy::mask_free_text(cleaned);
    if (cleaned.size() > longest) cleaned.replace(longest, std::string::npos, "…");
    return cleaned;
  }

  void write(JsonWriter& out, JsonView value, DataClass data_class) {
    if (data_class == DataClass::kSecret) {
      out.string(kHiddenSecret);
    } else if (value.is_object()) {
      write_object(out, value, data_class);
    } else if (value.is_array()) {
      out.begin_array();
      for (size_t i = 0; i < value.size() && has_room(out); ++i)
        write(out, value.at(i), data_class);
      out.end_array();
    } else if (value.is_null() || value.is_boolean()) {
      out.raw(value.dump());
    } else {
      write_scalar(out, value, data_class);
    }
  }

  std::string reason;  // less the literals of the SQL that has been written

 private:
  static bool has_room(const JsonWriter& out) { return out.size() < kLongestArguments; }

  void write_object(JsonWriter& out, JsonView object, DataClass outer) {
    out.begin_object();
    for (const auto& [name, member] : object.members()) {
      if (!has_room(out)) break;
      out.key(safe(name, kLongestName));
      if (outer == DataClass::kOrdinary && name == "sql" && member.is_string()) {
        LoggedSql logged =
            without_literals(member.string().substr(0, kLongestSql), reason, has_run_);
        out.string(safe(logged.statement, kLongestText));
        reason = std::move(logged.reason);
      } else {
        write(out, member, outer == DataClass::kOrdinary ? class_of_argument(name) : outer);
      }
    }
    out.end_object();
  }

  void write_scalar(JsonWriter& out, JsonView value, DataClass data_class) const {
    const std::string text = value.is_string() ? std::string(value.string()) : value.dump();
    const std::string shown = safe(
        data_class == DataClass::kOrdinary ? text : privacy::mask(data_class, text), kLongestText);
    if (value.is_number() && shown == text) {
      out.raw(text);
    } else {
      out.string(shown);
    }
  }

  bool has_run_;
  const std::vector<Secret>& secrets_;
};

}  // namespace

std::string audit_line(const AuditEntry& entry, const AuditOptions& options) {
  LineWriter writer(entry, options.secrets);
  JsonWriter out;
  out.reserve(512);
  out.begin_object().key("time").string(timestamp_now());
  out.key("user").string(entry.user);
  out.key("tool").string(writer.safe(entry.tool, kLongestName));
  if (entry.arguments.is_null()) {
    out.key("arguments").raw("{}");
  } else {
    JsonDocument parsed;  // some hosts send them as JSON text
    writer.write(out.key("arguments"), codec_detail::unwrap(entry.arguments, parsed),
                 DataClass::kOrdinary);
  }
  out.key("status").string(name_of(entry.status));
  out.key("rows").integer(static_cast<int64_t>(entry.rows));
  const int64_t microseconds = entry.duration.count();
  out.key("duration_ms").raw(fmt::format("{}.{:03}", microseconds / 1000, microseconds % 1000));
  if (!entry.reason.empty()) out.key("reason").string(writer.safe(writer.reason, kLongestText));
  if (options.demo) out.key("demo").boolean(true);
  return out.end_object().take() + '\n';
}

}  // namespace erp_bridge
