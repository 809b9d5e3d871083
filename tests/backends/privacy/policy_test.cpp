#include "backends/privacy/policy.h"

#include "backends/privacy/mask.h"
#include "tests/support/checks.h"

namespace erp_bridge::privacy {
namespace {

using enum Treatment;

Treatment treatment(const PolicyOptions& options, const Column& column) {
  return Policy(options).decide(column).treatment;
}

TEST(Policy, TreatsEachClassByTheMode) {
  const auto by_mode = [](DataClass data_class) {
    std::vector<Treatment> treatments;
    for (const Mode mode : {Mode::kOn, Mode::kStrict, Mode::kOff}) {
      treatments.push_back(treatment({mode}, {"t", "c", data_class}));
    }
    return treatments;
  };
  EXPECT_EQ(by_mode(DataClass::kSecret), (std::vector{kBlocked, kBlocked, kBlocked}));
  EXPECT_EQ(by_mode(DataClass::kEmail), (std::vector{kMasked, kBlocked, kShown}));
  EXPECT_EQ(by_mode(DataClass::kPersonName), (std::vector{kMasked, kBlocked, kShown}));
  EXPECT_EQ(by_mode(DataClass::kCustomerName), (std::vector{kShown, kBlocked, kShown}));
  EXPECT_EQ(by_mode(DataClass::kOrdinary), (std::vector{kShown, kShown, kShown}));
}

TEST(Policy, TheMostExactEntryWins) {
  const Column column{"Sales.Customers", "Mail", DataClass::kEmail};
  EXPECT_EQ(treatment({.reveal = {"contact"}}, column), kShown);
  EXPECT_EQ(treatment({.protect = {"email"}, .reveal = {"contact"}}, column), kMasked);
  EXPECT_EQ(treatment({.protect = {"email"}, .reveal = {"MAIL"}}, column), kShown);
  EXPECT_EQ(treatment({.protect = {"customers.mail"}, .reveal = {"mail"}}, column), kMasked);
  EXPECT_EQ(treatment({.reveal = {"sales.customers.mail"}}, column), kShown);
  EXPECT_EQ(treatment({.reveal = {"staff.mail"}}, column), kMasked);
  EXPECT_EQ(treatment({.protect = {"mail"}, .reveal = {"mail"}}, column), kMasked);
}

TEST(Policy, ANamedColumnIsProtectedInEveryMode) {
  EXPECT_EQ(treatment({Mode::kOff, {"city"}}, {"t", "city"}), kMasked);
  EXPECT_EQ(treatment({Mode::kStrict, {"city"}}, {"t", "city"}), kBlocked);
}

TEST(Policy, NothingRevealsASecret) {
  EXPECT_EQ(treatment({.reveal = {"users.hash", "secret"}}, {"users", "hash", DataClass::kSecret}),
            kBlocked);
}

TEST(Policy, FreeTextFollowsTheSettingsButNeverShowsACard) {
  const auto scrubbed = [](const PolicyOptions& options) {
    std::string text = "ann@a.example +32 2 555 01 00, 4111 1111 1111 1111";
    Policy(options).scrub(text);
    return text;
  };
  EXPECT_EQ(scrubbed({}), "a***@a.example ***00, ***");
  EXPECT_EQ(scrubbed({.reveal = {"email"}}), "ann@a.example ***00, ***");
  EXPECT_EQ(scrubbed({Mode::kOff}), "ann@a.example +32 2 555 01 00, ***");
}

TEST(Mask, KeepsAHintAndNoMore) {
  EXPECT_EQ(mask(DataClass::kEmail, "maria@example.com"), "m***@example.com");
  EXPECT_EQ(mask(DataClass::kEmail, "élise@example.com"), "é***@example.com");
  EXPECT_EQ(mask(DataClass::kEmail, "m@example.com"), "***@example.com");
  EXPECT_EQ(mask(DataClass::kEmail, "Ann Lee <ann@a.example>, bob@b.example"), "A***@a.example");
  EXPECT_EQ(mask(DataClass::kEmail, "ask Maria"), "***");
  EXPECT_EQ(mask(DataClass::kPhone, "+1 (555) 123-4567"), "***67");
  EXPECT_EQ(mask(DataClass::kPhone, "428"), "***");
  EXPECT_EQ(mask(DataClass::kPersonName, "山田 太郎"), "山***");
  EXPECT_EQ(mask(DataClass::kStreet, "1 Example Street"), "***");
  EXPECT_EQ(mask(DataClass::kPersonName, ""), "***");
}

}  // namespace
}  // namespace erp_bridge::privacy
