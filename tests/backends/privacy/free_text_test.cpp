#include "backends/privacy/free_text.h"

#include <random>

#include "tests/support/checks.h"

namespace erp_bridge::privacy {
namespace {

std::string masked(std::string text) {
  mask_free_text(text);
  return text;
}

TEST(FreeText, MasksContactDetails) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"Write to maria.k+bills@mail.example.com.", "Write to m***@mail.example.com."},
      {"email = 'o'neil@a.example' or <bo@b.example>",
       "email = 'o***@a.example' or <b***@b.example>"},
      {"ring +32 2 555 01 67 today", "ring ***67 today"},
      {"+49 (0)221 5550123", "***23"},
      {"(555) 123-4567 or 555-123-4568", "***67 or ***68"},
      {"portable 06.12.34.56.78", "portable ***78"},
      {"0471 22 33 44", "***44"},
      {"Tel: 5551234567", "Tel: ***67"},
      {"card 4111-1111-1111-1111, amex 378282246310005", "card ***, amex ***"},
      {"IBAN BE68 5390 0754 7034 please", "IBAN ***34 please"},
      {"to GB82WEST12345698765432.", "to ***32."},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(masked(text), expected);
}

TEST(FreeText, LeavesBusinessNumbersAlone) {
  for (const char* text :
       {"INV/2026/0001", "PO 4500012345", "2026-11-23 16:27:09", "01.02.2026 - 28.02.2026",
        "EAN 4006381333931", "1 234 567.89", "+1234567.89", "0.123456789012", "10 @ 2.50",
        "order 000123456789", "4111 1111 1111 1112", "call on 2026-11-23", "hotel 12345678",
        "550e8400-e29b-41d4-a716-446655440000", "BE68 5390 0754 7035"}) {
    EXPECT_EQ(masked(text), text);
  }
}

TEST(FreeText, FindsAnAddressInAnySurroundings) {
  std::mt19937 random(2);
  const std::string_view alphabet = "ab01 9+-.,/()@:\n\xC3\xA9";
  const auto noise = [&] {
    std::string text(random() % 40, ' ');
    for (char& c : text) c = alphabet[random() % alphabet.size()];
    return text;
  };
  for (int i = 0; i < 3000; ++i) {
    const std::string text = noise() + " xyzzy@host.example " + noise();
    ASSERT_FALSE(test::has(masked(text), "xyzzy")) << text;
  }
}

}  // namespace
}  // namespace erp_bridge::privacy
