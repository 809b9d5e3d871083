#pragma once

#include <algorithm>
#include <vector>

#include "backends/common/codec.h"

namespace erp_bridge {

// Rows of a paged result. As a member named "items" it is written as `items`, `count` and, when
// more follow, `next_offset`. The page ends early rather than pass the writer's budget, so it must
// be the last member of its result.
template <class Row>
struct Page {
  std::vector<Row> rows;
  int64_t offset = 0;
  bool more = false;  // whether the source has rows after these

  // How many rows fitted. Set by writing the page.
  mutable size_t written = 0;
};

// What a cell of a table may be, for a schema's `anyOf`.
inline constexpr std::string_view kCellTypes =
    R"([{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"}])";

// A row that can give up detail when it is too large for a page of its own. `shrink` returns
// false once nothing is left to give up.
template <class Row>
concept Shrinkable = requires(Row row) {
  { row.shrink() } -> std::same_as<bool>;
};

template <class Row>
struct Codec<Page<Row>> {
  static void describe(JsonWriter& out, const Rules& rules, Direction direction) {
    Codec<std::vector<Row>>::describe(out, rules, direction);
  }

  static void describe_members(JsonWriter& out, std::vector<std::string_view>& required) {
    required.emplace_back("count");
    out.key("count").raw(R"({"type":"integer","description":"Rows on this page."})");
    out.key("next_offset")
        .raw(R"({"type":"integer","description":"Present when more rows follow: pass it as )"
             R"(offset to get them."})");
  }

  static void write_members(JsonWriter& out, const Page<Row>& page) {
    out.begin_array();
    page.written = 0;
    while (page.written < page.rows.size() && write_if_room(out, page.rows[page.written])) {
      ++page.written;
    }
    if (page.written == 0 && !page.rows.empty()) {
      write_shrunk(out, page.rows.front(), page.offset);
      page.written = 1;
    }
    const auto count = static_cast<int64_t>(page.written);
    out.end_array().key("count").integer(count);
    if (page.more || page.written < page.rows.size()) {
      out.key("next_offset").integer(page.offset + count);
    }
  }

 private:
  static bool write_if_room(JsonWriter& out, const Row& row) {
    constexpr size_t kRoomForCountAndOffset = 56;
    const size_t start = out.size();
    Codec<Row>::write(out, row);
    if (out.size() + kRoomForCountAndOffset <= out.budget()) return true;
    out.rewind(start);
    return false;
  }

  static void write_shrunk(JsonWriter& out, [[maybe_unused]] const Row& row, int64_t offset) {
    if constexpr (Shrinkable<Row>) {
      for (Row smaller = row; smaller.shrink();) {
        if (write_if_room(out, smaller)) return;
      }
    }
    throw Refusal(
        "The row at offset {} alone is larger than MAX_RESULT_BYTES ({}); ask for less "
        "of it, or raise that setting.",
        offset, out.budget());
  }
};

}  // namespace erp_bridge
