#include "bridge/tools/sheet_tools.h"

#include "backends/sheets/demo_source.h"
#include "backends/sheets/diagnosis.h"
#include "backends/sheets/folder_source.h"
#include "backends/sheets/google_source.h"
#include "backends/sheets/range_reader.h"
#include "bridge/tools/make_tool.h"

namespace erp_bridge {

template <>
struct Codec<sheets::Value> {
  static void describe(JsonWriter& /*out*/, const Rules& /*rules*/, Direction /*direction*/) {}
  static void write(JsonWriter& out, const sheets::Value& value) {
    if (!value.text) {
      out.null();
    } else if (value.kind == sheets::Kind::kNumber || value.kind == sheets::Kind::kBoolean) {
      out.raw(*value.text);
    } else {
      out.string(*value.text);
    }
  }
};

namespace {

struct RangeResult {
  std::string sheet;
  std::optional<std::string> title;
  std::optional<std::vector<std::string>> notes;
  int64_t total = 0;
  std::vector<sheets::ShownColumn> columns;
  Page<std::vector<sheets::Value>> rows;

  static void fields(auto&& field) {
    field("sheet", &RangeResult::sheet, "The sheet that was read.");
    field("title", &RangeResult::title, "What stands above the header.");
    field("notes", &RangeResult::notes,
          "What was left out, or needs care before figures are used.");
    field("total", &RangeResult::total, "Rows in the range, on all pages together.");
    field("columns", &RangeResult::columns, "");
    field("rows", &RangeResult::rows, "A value for each column; null for an empty cell.");
  }
};

RangeResult read_range(sheets::Libraries& libraries, const Context& context,
                       const sheets::RangeQuery& args) {
  sheets::RangePage page = sheets::read_range(
      libraries, {args.range, context.page_size(args.limit), args.offset},
      static_cast<size_t>(context.limits.max_bytes), context.privacy, context.deadline);
  const bool more = args.offset + std::ssize(page.rows) < page.total;
  return {std::move(page.sheet),
          std::move(page.title),
          page.notes.empty() ? std::nullopt : std::optional(std::move(page.notes)),
          page.total,
          std::move(page.columns),
          {std::move(page.rows), args.offset, more}};
}

}  // namespace

sheets::Libraries sheet_libraries(const Settings& settings) {
  const auto library = [&](std::unique_ptr<sheets::Source> source) {
    return std::make_shared<sheets::Library>(std::move(source), settings.sheets_decimal_mark);
  };
  if (settings.demo) return {library(sheets::demo_source())};
  sheets::Libraries libraries;
  if (!settings.sheets_dir.empty())
    libraries.push_back(library(sheets::folder_source(settings.sheets_dir)));
  if (!settings.sheets_spreadsheet_id.empty()) {
    libraries.push_back(library(sheets::google_source({settings.sheets_spreadsheet_id,
                                                       settings.google_application_credentials,
                                                       settings.sheets_api_url.value()})));
  }
  return libraries;
}

std::optional<Family> sheet_family(const Settings& settings, const sheets::Libraries& sources) {
  const auto libraries = std::make_shared<sheets::Libraries>(sources);
  if (libraries->empty()) return std::nullopt;
  const Timeout timeout{settings.request_timeout.value, "REQUEST_TIMEOUT"};
  return Family{
      .name = "Spreadsheets",
      .instructions = "For the company's spreadsheets use sheets_read_range, and heed its notes.",
      .tools = {make_tool(
          {.name = "sheets_read_range",
           .title = "Read a spreadsheet",
           .description =
               "Reads rows from one of the company's spreadsheets. The sheet's header gives the "
               "columns, also when the range leaves it out; titles, empty rows and total rows are "
               "not among the rows. To learn which sheets exist, pass ? as the range: an unknown "
               "name is answered with the list.",
           .example = R"({"range":"SalesTargets"})",
           .timeout = timeout},
          libraries, read_range)},
      .diagnose =
          [=](const privacy::Policy& policy) {
            std::vector<Finding> findings;
            for (const auto& library : *libraries) {
              std::ranges::move(sheets::diagnose(*library, policy, timeout),
                                std::back_inserter(findings));
            }
            return findings;
          },
  };
}

}  // namespace erp_bridge
