#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "backends/common/fields.h"
#include "backends/privacy/data_class.h"
#include "backends/privacy/free_text.h"

namespace erp_bridge::privacy {

enum class Mode { kOn, kStrict, kOff };
constexpr auto enum_names(Mode /*tag*/) { return names("on", "strict", "off"); }

enum class Treatment { kShown, kMasked, kBlocked };
constexpr auto enum_names(Treatment /*tag*/) { return names("shown", "masked", "blocked"); }

// A column of a table or sheet, or a field of a record.
struct Column {
  std::string_view table;
  std::string_view name;
  DataClass data_class = DataClass::kOrdinary;
  bool may_have_schema = true;  // a dot in a sheet's name is a part of that name
};

// Entries are `column`, `table.column`, a class, or `contact` for all contact and identity
// classes. Case does not matter. Where entries disagree the most exact one wins, and on a tie
// `protect` does. Nothing reveals a secret.
struct PolicyOptions {
  Mode mode = Mode::kOn;
  std::vector<std::string> protect;
  std::vector<std::string> reveal;
  std::function<void(const Column&)> observer;  // told of each column asked about, for `doctor`
};

// Whether one entry is a class, or names this column.
bool is_class_entry(std::string_view entry);
bool entry_names(std::string_view entry, const Column& column);

struct Decision {
  Treatment treatment = Treatment::kShown;
  std::string_view setting;  // PII_COLUMNS or PII_REVEAL, when one of their entries decided
};

// Decides what a caller sees of personal data, for every source. Immutable.
class Policy {
 public:
  explicit Policy(PolicyOptions options = {});

  Mode mode() const { return options_.mode; }
  Decision decide(const Column& column) const;

  // Masks contact details inside text that is otherwise shown.
  void scrub(std::string& text) const { mask_free_text(text, in_free_text_); }

  // The same for a value of this column, whose name may show that it is a business code.
  void scrub(std::string& value, std::string_view column_name) const;

  // Leaves in `value` what may be shown of it; nothing, if the column is blocked.
  void apply(const Column& column, std::optional<std::string>& value) const;

  // The same for one of many values, with what decide() gave for their column.
  void apply(const Column& column, const Decision& decision,
             std::optional<std::string>& value) const;

 private:
  PolicyOptions options_;
  FreeTextTargets in_free_text_;
};

}  // namespace erp_bridge::privacy
