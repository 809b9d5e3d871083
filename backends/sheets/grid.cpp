#include "backends/sheets/grid.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "backends/common/error.h"
#include "backends/common/text.h"
#include "backends/sheets/written_number.h"

namespace erp_bridge::sheets {
namespace {

constexpr size_t kFirstOwnCurrency = 64;
constexpr size_t kMaxOwnCurrencies = 256 - kFirstOwnCurrency;

// Whole Latin, Greek, Cyrillic and Chinese letters, and currency signs, are in normal form already.
bool may_need_normalising(std::string_view text) {
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte < 0xC2) continue;
    const bool is_normal = byte == 0xC2   ? text[at + 1] != '\xA0'
                           : byte == 0xE2 ? text[at + 1] == '\x82'
                                          : byte < 0xCC || (byte >= 0xCE && byte <= 0xD1) ||
                                                (byte >= 0xE4 && byte <= 0xE9);
    if (!is_normal) return true;
  }
  return false;
}

// Digits, signs and marks as East Asian keyboards type them: U+FF0B to U+FF19.
bool is_full_width_number(std::string_view text) {
  while (text.starts_with("\xEF\xBC") && text.substr(0, 3) >= "＋" && text.substr(0, 3) <= "９")
    text.remove_prefix(3);
  return text.empty();
}

// So that what looks the same compares the same: accents composed, and no-break spaces plain.
std::string normalised(std::string_view text) {
  const auto plain_space = [](utf8proc_int32_t code, void* /*data*/) {
    return code == 0xA0 || code == 0x2009 || code == 0x202F || code == 0xFEFF ? ' ' : code;
  };
  const int options = UTF8PROC_COMPOSE | (is_full_width_number(text) ? UTF8PROC_COMPAT : 0);
  utf8proc_uint8_t* mapped = nullptr;
  const auto length =
      utf8proc_map_custom(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                          &mapped, static_cast<utf8proc_option_t>(options), plain_space, nullptr);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  if (length < 0) return std::string(text);
  return {reinterpret_cast<const char*>(mapped), static_cast<size_t>(length)};
}

// Unlike trim(), this also takes the NULs that fixed-width exports pad with.
std::string_view without_padding(std::string_view text) {
  const auto is_padding = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  while (!text.empty() && is_padding(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_padding(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace

void Grid::add(Address address, Kind kind, std::string_view text, Currency currency) {
  std::string normal;
  if (kind == Kind::kText && may_need_normalising(text)) text = normal = normalised(text);
  text = without_padding(text);
  if (text.empty()) return;

  if (cells_.size() == kMaxCells || address.column > kMaxColumns) {
    throw Error("it has more than {} filled cells or {} columns. Split it.", kMaxCells,
                kMaxColumns);
  }
  if (lines_.empty() || address.row > lines_.back().row) {
    lines_.push_back({address.row, static_cast<uint32_t>(cells_.size())});
  } else if (address.row < lines_.back().row || address.column <= cells_.back().column) {
    throw Error("its cells are out of order at {}. Open it and save it again.",
                address.to_string());
  }
  Cell cell{.column = static_cast<uint16_t>(address.column), .currency = currency};
  rewrite(cell, kind, text);
  cells_.push_back(cell);
}

void Grid::reserve(size_t cells, size_t text_bytes) {
  cells_.reserve(std::min(cells, kMaxCells));
  text_.reserve(std::min(text_bytes, kMaxTextBytes));
}

void Grid::rewrite(Cell& cell, Kind kind, std::string_view text) {
  if (text.size() <= cell.length) {
    std::char_traits<char>::move(&text_[cell.offset], text.data(), text.size());
  } else if (text_.size() + text.size() <= kMaxTextBytes) {
    cell.offset = static_cast<uint32_t>(text_.size());
    text_ += text;
  } else {
    throw Error("it holds more than {} MB of text. Split it.", kMaxTextBytes >> 20);
  }
  cell.length = static_cast<uint32_t>(text.size());
  cell.kind = kind;
}

Currency Grid::add_currency(std::string_view name) {
  if (const Currency known = currency_named(name); known != 0 || name.empty()) return known;
  const auto index =
      static_cast<size_t>(std::ranges::find(own_currencies_, name) - own_currencies_.begin());
  if (index == kMaxOwnCurrencies) {
    throw Error("its formats have more than {} currencies. Split it.", kMaxOwnCurrencies);
  }
  if (index == own_currencies_.size()) own_currencies_.emplace_back(name);
  return static_cast<Currency>(kFirstOwnCurrency + index);
}

std::string_view Grid::name_of(Currency currency) const {
  if (currency < kFirstOwnCurrency) return name_of_currency(currency);
  return own_currencies_.at(currency - kFirstOwnCurrency);
}

const Cell* Grid::find(size_t line, uint32_t column) const {
  if (line >= lines()) return nullptr;
  const std::span<const Cell> row = cells(line);
  const auto found = std::ranges::lower_bound(row, column, {}, &Cell::column);
  return found != row.end() && found->column == column && found->length > 0 ? &*found : nullptr;
}

}  // namespace erp_bridge::sheets
