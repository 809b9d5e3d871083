#pragma once

#include "backends/common/codec.h"
#include "backends/sql/rows.h"

namespace erp_bridge::reports {

// A record's id: a whole number in an ERP, and perhaps text in a mapped database.
struct Key {
  std::string text;
  bool is_integer = false;

  // How its schema begins.
  static constexpr std::string_view kSchema = R"("title":"id","type":"integer")";
};

// Which rows of a report are wanted.
struct Slice {
  int64_t offset = 0;
  int64_t limit = 0;

  size_t begin(size_t size) const { return std::min(static_cast<size_t>(offset), size); }
  size_t end(size_t size) const { return std::min(begin(size) + static_cast<size_t>(limit), size); }

  template <class T>
  std::vector<T> of(const std::vector<T>& all) const {
    return {all.data() + begin(all.size()), all.data() + end(all.size())};
  }
};

// Each method gives nothing for NULL, and throws Error for a value of another type. Valid while
// `result` lives.
class Row {
 public:
  Row(const sql::Result& result, size_t index);

  std::optional<std::string> text(std::string_view column) const;
  std::optional<Key> key(std::string_view column) const;
  std::optional<Decimal> number(std::string_view column) const;
  std::optional<Date> date(std::string_view column) const;
  int64_t count(std::string_view column) const;

 private:
  JsonView cell(std::string_view column) const;

  const sql::Result& result_;
  JsonDocument cells_;
};

inline size_t size_of(const sql::Result& result) { return result.row_ends.size(); }

}  // namespace erp_bridge::reports

namespace erp_bridge {

template <>
struct Codec<reports::Key> {
  static void describe(JsonWriter& out, const Rules& rules, Direction direction);
  static reports::Key read(JsonView value, const Rules& rules, const Place& place);
  static void write(JsonWriter& out, const reports::Key& key);
};

}  // namespace erp_bridge
