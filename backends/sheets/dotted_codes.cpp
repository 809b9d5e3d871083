#include "backends/sheets/dotted_codes.h"

#include <algorithm>
#include <unordered_map>

#include "backends/common/text.h"
#include "backends/privacy/classifier_words.h"

namespace erp_bridge::sheets {
namespace {

using privacy::Terms;

bool names_a_code(const privacy::Words& header) {
  static const Terms last("code sku id ref reference version wbs *nummer");
  static const Terms alone(
      "account konto compte cuenta rekening gl ledger section clause no nr number");
  static const Terms counts("number");
  return header.ends_with(last) ||
         (header.without(alone).empty() && !header.without(counts).empty());
}

bool names_an_amount(const privacy::Words& header) {
  static const Terms amounts(
      "amount price cost total value balance qty quantity rate weight hours sales revenue net "
      "gross "
      "tax vat fee budget target debit credit discount margin *betrag *preis menge saldo montant "
      "prix importe precio bedrag prijs");
  return header.has(amounts);
}

}  // namespace

bool holds_dotted_codes(const Grid& grid, std::span<const uint32_t> lines, const Column& column) {
  const privacy::Words header(column.header);
  if (names_a_code(header)) return true;
  if (names_an_amount(header)) return false;
  std::vector<std::string_view> texts;
  const auto decimals = [](std::string_view text) { return text.size() - text.find_last_of(".,"); };
  bool has_one_length = true;
  for (const uint32_t line : lines) {
    const Cell* cell = grid.find(line, column.position);
    const std::string_view text = cell != nullptr ? grid.text(*cell) : "";
    if (text.find_first_of(".,") == std::string_view::npos || !is_digit(text.back())) continue;
    texts.push_back(text);
    has_one_length &= decimals(text) == decimals(texts.front());
  }
  if (has_one_length) return false;
  std::unordered_map<std::string_view, std::string_view> by_number;
  return std::ranges::any_of(texts, [&](std::string_view text) {
    const std::string_view number = text.substr(0, text.find_last_not_of('0') + 1);
    return by_number.try_emplace(number, text).first->second != text;
  });
}

}  // namespace erp_bridge::sheets
