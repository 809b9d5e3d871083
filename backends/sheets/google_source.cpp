#include "backends/sheets/google_source.h"

#include <algorithm>

#include "backends/common/json_reader.h"
#include "backends/common/json_sax.h"
#include "backends/common/text.h"
#include "backends/sheets/cell_format.h"
#include "backends/sheets/service_account.h"

namespace erp_bridge::sheets {
namespace {

constexpr size_t kMaxReplyBytes = size_t{128} << 20;

std::string id_in(std::string_view id_or_address) {
  std::string_view id = trim(id_or_address);
  if (const size_t at = id.find("/d/"); at != std::string_view::npos) id.remove_prefix(at + 3);
  return std::string(id.substr(0, id.find_first_of("/?#")));
}

// Fills a grid from {"values": [[…], …]}, with no tree of it in memory.
class ValueReader : public JsonEvents {
 public:
  Grid grid;

 private:
  static constexpr int kCellDepth = 3;

  bool key(std::string& name) override {
    if (depth_ == 1) in_values_ = name == "values";
    return true;
  }
  bool open(Kind /*kind*/) override {
    if (++depth_ == kCellDepth && in_values_) at_ = {0, at_.row + 1};
    return depth_ <= kCellDepth;
  }
  bool close() override {
    --depth_;
    return true;
  }
  bool scalar(Kind kind, std::string text) override {
    if (!in_values_ || depth_ != kCellDepth) return depth_ > 0;
    ++at_.column;
    if (kind == Kind::kInteger || kind == Kind::kFraction) {
      add_number(grid, at_, text, {}, false);
    } else {
      grid.add(at_, kind == Kind::kBoolean ? sheets::Kind::kBoolean : sheets::Kind::kText, text);
    }
    return true;
  }

  int depth_ = 0;
  bool in_values_ = false;
  Address at_;
};

// Google leaves out what is zero or unbounded.
int64_t integer_or(JsonView value, int64_t otherwise) {
  return value.is_null() ? otherwise : value.integer();
}

Area area_of(JsonView range) {
  const auto index = [&](std::string_view key, uint32_t otherwise) {
    return static_cast<uint32_t>(integer_or(range[key], otherwise));
  };
  return {index("startRowIndex", 0) + 1, index("endRowIndex", UINT32_MAX),
          index("startColumnIndex", 0) + 1, index("endColumnIndex", UINT32_MAX)};
}

std::vector<Tab> tabs_in(JsonView spreadsheet) {
  std::vector<Tab> tabs;
  const JsonView named = spreadsheet["namedRanges"];
  for (const JsonView sheet : spreadsheet["sheets"].elements()) {
    const JsonView properties = sheet["properties"];
    const bool hidden = properties["hidden"].is_boolean() && properties["hidden"].boolean();
    if (hidden || properties["sheetType"].string_or_empty() == "OBJECT") continue;
    const std::string title(properties["title"].string());
    Tab tab{.name = title, .aliases = {"Google/" + title}, .title = title};
    for (size_t i = 0; i < named.size(); ++i) {
      const JsonView range = named.at(i)["range"];
      if (integer_or(range["sheetId"], 0) != integer_or(properties["sheetId"], 0)) continue;
      tab.ranges.push_back({std::string(named.at(i)["name"].string()), area_of(range)});
    }
    tabs.push_back(std::move(tab));
  }
  return tabs;
}

Error explain(const HttpResponse& response, const AccessToken& token) {
  const auto says = [&](std::string_view words) {
    return response.body.find(words) != std::string::npos;
  };
  if (response.status == 403 && says("SERVICE_DISABLED")) {
    return Error(
        "The Google Sheets API is off in the project of {}; enable it in the Google Cloud console.",
        token.account);
  }
  switch (response.status) {
    case 403:
      return Error(
          "Google denies access to the spreadsheet; share the sheet with this address, as a "
          "viewer: {}",
          token.account);
    case 404: return Error("Google has no such spreadsheet; check SHEETS_SPREADSHEET_ID.");
    case 429: return Error("Google's quota of reads a minute is used up; try again in a minute.");
    case 401:
      return Error("Google does not accept the token of {}; check that the account is enabled.",
                   token.account);
    default: break;
  }
  const JsonDocument reply = JsonDocument::try_parse(response.body).value_or(JsonDocument());
  const std::string message =
      hide_secrets(reply.root()["error"]["message"].string_or_empty(), {token.value});
  return Error(
      "Google Sheets answered HTTP {}{}{}; {}.", response.status, message.empty() ? "" : ": ",
      excerpt(message, 200),
      response.status >= 500
          ? "try again later"
          : "check that SHEETS_SPREADSHEET_ID is a Google Sheet, not an uploaded Excel file");
}

Error not_understood() {
  return Error(
      "The reply is not one of the Google Sheets API; check SHEETS_API_URL and any proxy.");
}

class GoogleSource : public Source {
 public:
  explicit GoogleSource(const GoogleSpreadsheet& spreadsheet)
      : path_(spreadsheet.api.path + (spreadsheet.api.path.ends_with('/') ? "" : "/") +
              "v4/spreadsheets/" + percent_encode(id_in(spreadsheet.id))),
        account_(spreadsheet.key_file),
        client_({.origin = spreadsheet.api.origin,
                 .peer = "Google Sheets",
                 .url_setting = "SHEETS_API_URL",
                 .ca_setting = "SSL_CERT_FILE",
                 .max_reply_bytes = kMaxReplyBytes}) {}

  std::string place() const override { return "the Google spreadsheet"; }

  std::vector<Tab> list(const Deadline& deadline) override try {
    return tabs_in(
        JsonDocument::parse(get("?fields=sheets.properties,namedRanges", deadline)).root());
  } catch (const BadValue&) {
    throw not_understood();
  }

  // All of the tab, whatever range was asked for: the privacy policy needs its header and a sample.
  Grid read(const Tab& tab, const Deadline& deadline) override {
    ValueReader reader;
    if (!reader.read(
            get("/values/" + percent_encode(quote_name(tab.title)) +
                    "?valueRenderOption=UNFORMATTED_VALUE&dateTimeRenderOption=FORMATTED_STRING",
                deadline))) {
      throw not_understood();
    }
    return std::move(reader.grid);
  }

 private:
  std::string get(const std::string& target, const Deadline& deadline) {
    for (bool renewed = false;; renewed = true) {
      const AccessToken token = account_.token(deadline);
      HttpResponse response =
          client_.send({.method = "GET",
                        .target = path_ + target + "&prettyPrint=false",
                        .headers = {{"Authorization", "Bearer " + token.value.reveal()}},
                        .repeatable = true},
                       deadline);
      if (response.status == 200) return std::move(response.body);
      if (response.status != 401 || renewed) throw explain(response, token);
      account_.forget(token);
    }
  }

  const std::string path_;
  ServiceAccount account_;
  HttpClient client_;
};

}  // namespace

std::unique_ptr<Source> google_source(const GoogleSpreadsheet& spreadsheet) {
  return std::make_unique<GoogleSource>(spreadsheet);
}

}  // namespace erp_bridge::sheets
