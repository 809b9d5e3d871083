#include "backends/privacy/free_text.h"

#include <random>

#include "tests/support/checks.h"

namespace erp_bridge::privacy {
namespace {

std::string masked(std::string text) {
  mask_free_text(text);
  return text;
}

void expect_masked(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [text, expected] : cases) EXPECT_EQ(masked(text), expected);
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

TEST(FreeText, LeavesReferencesPeriodsAndHoursAlone) {
  for (const char* text :
       {"01.01.26-31.01.26", "01/01/26 - 31/01/26", "(01.01.2026 - 31.01.2026)",
        "01.01.-31.01.2026", "01/2026-12/2026", "+++090/9337/55493+++", "***123/4567/89002***",
        "02-2026-00017", "PO 0045-123456", "Invoice no. 012-3456789", "order 0612345678",
        "0000123456", "+1500000.5", "+12345678", "01/2024 - 03/2024", "03 01 2024 09",
        "Opening hours: 0800-1200 1300-1700", "Call 9.00-12.00 13.00-17.00."}) {
    EXPECT_EQ(masked(text), text);
  }
}

TEST(FreeText, LeavesANumberThatItsLabelCallsACode) {
  for (const char* text :
       {"Re-Nr. 0815/471100", "Kundennummer: 012 345 678", "Beleg 0100-004512",
        "Facture N°0126-004512", "Factura nº 001-002-000012345", "Part 012-345-6789",
        "P/N 100-200-3000", "Art.-Nr. 0451 223 344", "Zolltarifnummer 0901 21 00 000",
        "Tracking 0340 4343 1234 56", "Batch no 0712 345 678",
        "Tracking number 4000 0000 0000 0002", "IMEI 356938035643809", "SIRET 356 000 000 00048",
        "Invoices 0126-004512, 0126-004513 and 0126-004514", "Phone order 4500012345",
        "Call off 4500012345", "Cell culture lot 20260302", "Mobile phone case 4006381333931"}) {
    EXPECT_EQ(masked(text), text);
  }
}

TEST(FreeText, LeavesAmountsAndCodesThatNoPhoneOrCardIsWrittenLike) {
  for (const char* text :
       {"+1 250 000.00", "+12 500 000 EUR", "+12.500.000", "(120) 450 300", "02.03. 1250.00",
        "03/2026 12500.00", "Telephone costs 12500.00", "Mobile: 1 250 000 EUR",
        "Mobile sales 1250000", "026-1234567-1234567", "0901.21.00.00", "012.345.678",
        "Sizes 08 10 12 14 16", "35600000000048", "RF18 5390 0754 7034", "logo@2x.png",
        "2026-03-02 10:11:00 +0100 1234"}) {
    EXPECT_EQ(masked(text), text);
  }
}

TEST(FreeText, MasksNumbersAsEachCountryAndProgramWritesThem) {
  expect_masked({{"212 555 0123", "***23"},
                 {"212-555-0123x12", "***23x12"},
                 {"612 34 56 78", "***78"},
                 {"llamar al 612 345 678", "llamar al ***78"},
                 {"Telefonnummer 421123456", "Telefonnummer ***56"},
                 {"call John on 2125550123", "call John on ***23"},
                 {"06\u00A012\u00A034\u00A056\u00A078", "***78"},
                 {"0421\u2013123456", "***56"},
                 {"0421-123456/0421-654321", "***56/***21"},
                 {"in charge: 07700900123", "in charge: ***23"},
                 {"0171 1234567 12.50", "***67 12.50"},
                 {"About the invoice: 0113 296 0123", "About the invoice: ***23"},
                 {"Order 1234, 0171-1234567", "Order 1234, ***67"},
                 {"order paid with 4111.1111.1111.1111", "order paid with ***"},
                 {"DE89-3704-0044-0532-0130-00", "***00"},
                 {"sort code 20-45-77 account 41298765", "sort code 20-45-77 account ***65"},
                 {"postgres://app:hunter2@localhost/shop", "postgres://***@localhost/shop"}});
}

TEST(FreeText, MasksKeysAndUngroupedMobiles) {
  expect_masked({{"at once on 0471223344 or", "at once on ***44 or"},
                 {"07911123456", "***56"},
                 {"Tel 03-2026-1234", "Tel ***34"},
                 {"0800-123456", "***56"},
                 {"0032 471 22 33 44", "***44"},
                 {"01.01.26 0471 22 33 44", "01.01.26 ***44"},
                 {"key: sk_live_51Habcdefghijkl.", "key: ***."},
                 {"mine is erpb_0123456789abcdef0123", "mine is ***"},
                 {"TOKEN=\"ghp_abcdefghijklmnop\"", "TOKEN=\"***\""},
                 {"a -----BEGIN KEY-----\nabc\n-----END KEY----- b", "a *** b"}});
}

}  // namespace
}  // namespace erp_bridge::privacy
