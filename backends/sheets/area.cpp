#include "backends/sheets/area.h"

#include <algorithm>
#include <charconv>

#include "backends/common/text.h"

namespace erp_bridge::sheets {

std::optional<Address> Address::parse(std::string_view text) {
  constexpr int kMostLetters = 3;
  Address address;
  if (text.starts_with('$')) text.remove_prefix(1);
  for (int letters = 0; !text.empty() && is_letter(text.front()); text.remove_prefix(1)) {
    if (++letters > kMostLetters) return std::nullopt;
    address.column = address.column * 26 + static_cast<uint32_t>(text.front() & 0x1F);
  }
  if (text.empty()) return address.column > 0 ? std::optional(address) : std::nullopt;
  if (text.starts_with('$')) text.remove_prefix(1);
  const char* end = std::from_chars(text.data(), text.data() + text.size(), address.row).ptr;
  return address.row > 0 && end == text.data() + text.size() ? std::optional(address)
                                                             : std::nullopt;
}

std::string Address::to_string() const {
  std::string letters;
  for (uint32_t rest = column; rest > 0; rest = (rest - 1) / 26) {
    letters.insert(letters.begin(), static_cast<char>('A' + (rest - 1) % 26));
  }
  return row > 0 ? letters + std::to_string(row) : letters;
}

std::optional<Area> Area::parse(std::string_view text) {
  const std::vector<std::string_view> ends = split(text, ':');
  const auto from = Address::parse(trim(ends.front()));
  const auto to = Address::parse(trim(ends.back()));
  if (ends.size() > 2 || !from || !to) return std::nullopt;
  if (ends.size() == 1 && (from->row == 0 || from->column == 0)) return std::nullopt;
  const auto span = [](uint32_t first, uint32_t last) -> std::pair<uint32_t, uint32_t> {
    return std::minmax({std::max(first, 1U), last > 0 ? last : UINT32_MAX});
  };
  const auto [first_row, last_row] = span(from->row, to->row);
  const auto [first_column, last_column] = span(from->column, to->column);
  return Area{first_row, last_row, first_column, last_column};
}

Area Area::intersection(const Area& other) const {
  return {std::max(first_row, other.first_row), std::min(last_row, other.last_row),
          std::max(first_column, other.first_column), std::min(last_column, other.last_column)};
}

std::string Area::to_string() const {
  return Address{first_column, first_row}.to_string() + ":" +
         Address{last_column, last_row}.to_string();
}

std::string unquote_name(std::string_view name) {
  name = trim(name);
  if (name.size() < 2 || !name.starts_with('\'') || !name.ends_with('\'')) return std::string(name);
  return replace_all(name.substr(1, name.size() - 2), "''", "'");
}

std::string quote_name(std::string_view name) { return "'" + replace_all(name, "'", "''") + "'"; }

}  // namespace erp_bridge::sheets
