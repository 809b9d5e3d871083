#include "backends/privacy/written_addresses.h"

#include <algorithm>

#include "backends/common/fields.h"
#include "backends/common/text.h"
#include "backends/privacy/classifier_words.h"
#include "backends/privacy/written_digits.h"

namespace erp_bridge::privacy {
namespace {

// A house number, and after it a line or a comma with a postcode: "Am Markt 3, 28195 Bremen".
bool has_postcode(std::string_view value) {
  if (value.find_first_of(",\n") == std::string_view::npos) return false;
  constexpr auto kPostcodes = names(", 99999 AAA", ", AA 99999", " AA9 9AA", " AA99 9AA", " A9 9AA",
                                    " A99 9AA", " AA9A 9AA", " A9A 9A9", ", 9999 AA AA");
  const std::string shape = replace_all(shape_of(value), "\n", ", ");
  return std::ranges::any_of(kPostcodes, [&](std::string_view postcode) {
    const size_t at = shape.find(postcode);
    return at != std::string::npos && shape.find('9') < at && shape.find(',') <= at;
  });
}

// These words have other uses, so their place counts: "7 Kings Court", but not "6 Way Adapter".
bool is_street_by_order(std::string_view line) {
  static const Terms last(
      "close drive dr court ct way place pl crescent terrace gardens grove green square hill park "
      "walk mews circle parkway highway trail ln");
  static const Terms after_number("place cours route quai bd av square bis ter");
  static const Terms before_number("am an im auf zum zur unter hinter av via");
  static const Terms first(
      "ctra carretera camino ronda pza pasaje callejon rambla glorieta alameda urbanizacion "
      "poligono travesia cuesta");
  const size_t last_word = line.rfind(' ') + 1;
  if (line.empty() || last_word == line.size()) return false;
  const Words words(line);
  if (is_digit(line.front())) {
    return words.starts_with(after_number) ||
           (words.ends_with(last) && line.find(' ') + 1 < last_word);
  }
  return line.starts_with("C/") || (line.starts_with("Flat ") && is_digit(line[5])) ||
         words.starts_with(first) ||
         (is_digit(line[last_word]) && words.starts_with(before_number));
}

}  // namespace

bool is_street_address(std::string_view value) {
  constexpr size_t kLongest = 160;
  static const Terms streets(
      "street st road rd avenue ave lane boulevard blvd *strasse *str *weg *gasse *platz *allee "
      "*straat *laan rue chemin impasse calle avenida avda paseo plaza carrer");
  return value.size() <= kLongest && value.find(' ') != std::string_view::npos &&
         std::ranges::any_of(value, is_digit) && std::ranges::any_of(value, is_letter) &&
         (Words(value).has(streets) || has_postcode(value) ||
          is_street_by_order(value.substr(0, value.find_first_of(",\n"))));
}

}  // namespace erp_bridge::privacy
