#include "backends/reports/period.h"

#include <random>

#include "backends/reports/name_match.h"
#include "tests/support/checks.h"

namespace erp_bridge::test {
namespace {

std::string read(std::string_view text, std::string_view today = "2024-03-31") {
  const auto [days, previous] = reports::parse_period(text, Date::parse(today).value());
  return fmt::format("{} {} | {} {}", days.first.to_string(), days.last.to_string(),
                     previous.first.to_string(), previous.last.to_string());
}

TEST(Period, EachFormHasItsDaysAndThoseBefore) {
  EXPECT_EQ(read("last_month"), "2024-02-01 2024-02-29 | 2024-01-01 2024-01-31");
  EXPECT_EQ(read(" Last Month", "2024-01-01"), "2023-12-01 2023-12-31 | 2023-11-01 2023-11-30");
  EXPECT_EQ(read("last_30_days"), "2024-03-02 2024-03-31 | 2024-02-01 2024-03-01");
  EXPECT_EQ(read("ytd", "2024-02-29"), "2024-01-01 2024-02-29 | 2023-01-01 2023-02-28");
  EXPECT_EQ(read("this_month"), "2024-03-01 2024-03-31 | 2024-02-01 2024-02-29");
  EXPECT_EQ(read("last_week"), "2024-03-18 2024-03-24 | 2024-03-11 2024-03-17");
  EXPECT_EQ(read("last_quarter"), "2023-10-01 2023-12-31 | 2023-07-01 2023-09-30");
  EXPECT_EQ(read("2023"), "2023-01-01 2023-12-31 | 2022-01-01 2022-12-31");
  EXPECT_EQ(read("2023-03"), "2023-03-01 2023-03-31 | 2023-02-01 2023-02-28");
  EXPECT_EQ(read("2023-03-05 to 2023-03-07"), "2023-03-05 2023-03-07 | 2023-03-02 2023-03-04");
  for (const char* text : {"2023-Q2", "2023q2", "Q2 2023", "2023-04-01..2023-06-30"}) {
    EXPECT_EQ(read(text), "2023-04-01 2023-06-30 | 2023-01-01 2023-03-31") << text;
  }
}

TEST(Period, WhatIsNotOneIsRefused) {
  for (const char* text : {"", "q", "2023-13", "2023-Q5", "23", "0000", "last_0_days", "2023-02-30",
                           "2023-03-07..2023-03-05", "03/04/2023", "2023-01-012023"}) {
    EXPECT_THROW(read(text), Refusal) << text;
  }
}

TEST(Period, OneThatLeavesTheCalendarIsToldWhichYearsWork) {
  for (const char* text :
       {"9999-12-31", "0001-01-01", "9999", "2020-01-01..9999-12-31", "0001-01-01..2026-12-31"}) {
    EXPECT_TRUE(has(message_of<Refusal>([&] { read(text); }), "from 1900 to 2999")) << text;
  }
  EXPECT_EQ(read("1900-01-01..2999-12-31"), "1900-01-01 2999-12-31 | 0800-01-01 1899-12-31");
  EXPECT_EQ(read("9999-12-15..9999-12-15"), read("9999-12-15"));
}

TEST(Period, ThePreviousOneEndsTheDayBefore) {
  std::mt19937 random(5);
  for (int i = 0; i < 2000; ++i) {
    const Date today = Date() + static_cast<int>(random() % 30'000);
    for (const char* text :
         {"last_week", "last_month", "last_quarter", "last_year", "last_7_days"}) {
      const auto [days, previous] = reports::parse_period(text, today);
      ASSERT_TRUE(previous.first <= previous.last && previous.last + 1 == days.first &&
                  days.last <= today);
    }
  }
}

TEST(NameMatcher, ForgivesTyposAccentsAndOrder) {
  const auto score = [](const char* typed, const char* name) {
    return reports::NameMatcher(typed).score(name);
  };
  for (const char* typed :
       {"mowenblick", "Moewenblick", "möwenblick kaffeehaus", "kafeehaus mowenblik", "Mwöenblick",
        "kaffee haus möwenblick gmbh", "Möwenblick Ltd", "möwen"}) {
    EXPECT_GT(score(typed, "Kaffeehaus Möwenblick GmbH"), 0) << typed;
  }
  for (const char* typed : {"Kaffeehaus Sonnenkruste", "Acme GmbH", "%", "k"}) {
    EXPECT_EQ(score(typed, "Kaffeehaus Möwenblick GmbH"), 0) << typed;
  }
  EXPECT_GT(score("soren", "Søren’s"), 0);
  EXPECT_EQ(score("Shop 1234", "Shop 1235"), 0);
  EXPECT_GT(score("acme", "Acme"), score("acme", "Acme Tools"));
  EXPECT_GT(score("acme", "Acme Tools"), score("acme", "Acne"));
}

}  // namespace
}  // namespace erp_bridge::test
