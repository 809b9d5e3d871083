#pragma once

#include <memory>
#include <optional>

#include "backends/privacy/policy.h"
#include "backends/sheets/library.h"

namespace erp_bridge::sheets {

using Libraries = std::vector<std::shared_ptr<Library>>;

struct RangeQuery {
  std::string range;
  int64_t limit = 200;
  int64_t offset = 0;

  static void fields(auto&& field) {
    field("range", &RangeQuery::range,
          "A sheet's name or a named range, such as SalesTargets; or cells in A1 notation, such as "
          "SalesTargets!A1:C20.",
          {.min = 1, .max = 500});
    field("limit", &RangeQuery::limit, "Most rows to return.", {.min = 1, .defaulted = true});
    field("offset", &RangeQuery::offset, "Rows to skip: the previous page's next_offset.",
          {.min = 0, .defaulted = true});
  }
};

struct ShownColumn {
  std::string name;
  Kind type = Kind::kText;
  std::optional<std::string> unit;
  std::optional<privacy::Treatment> protection;

  static void fields(auto&& field) {
    field("name", &ShownColumn::name, "From the header row.");
    field("type", &ShownColumn::type, "Of most of its cells.");
    field("unit", &ShownColumn::unit, "The currency or unit that the sheet gives its numbers.");
    field("protection", &ShownColumn::protection, "Present when its values are masked.");
  }
};

struct Value {
  Kind kind = Kind::kText;
  std::optional<std::string> text;  // none for an empty cell
};

// What a caller may see of one page of a range.
struct RangePage {
  std::string sheet;
  std::optional<std::string> title;
  std::vector<std::string> notes;
  int64_t total = 0;
  std::vector<ShownColumn> columns;
  std::vector<std::vector<Value>> rows;
};

// From the first library that knows the name. The page stops once it is sure to be larger than
// `max_bytes`. Throws Refusal or Error.
RangePage read_range(const Libraries& libraries, const RangeQuery& query, size_t max_bytes,
                     const privacy::Policy& policy, const Deadline& deadline);

}  // namespace erp_bridge::sheets
