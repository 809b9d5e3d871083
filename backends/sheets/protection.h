#pragma once

#include <optional>

#include "backends/privacy/policy.h"
#include "backends/sheets/sheet.h"
#include "backends/sheets/source.h"

namespace erp_bridge::sheets {

// The policy as it applies to one tab. A setting may call the tab by any of its names, or by its
// file's, so that adding a tab to a workbook does not undo the setting.
class Protection {
 public:
  // `policy` must outlive this.
  Protection(const Tab& tab, const privacy::Policy& policy);

  // Why the tab may not be read at all: it holds payroll or credentials, and PII_REVEAL does not
  // name it.
  std::optional<std::string> why_hidden() const;

  // The same for one of its tables, whose title says so.
  std::optional<std::string> why_hidden(const Table& table) const;

  // For Policy::decide() and Policy::apply(). Valid while this and `column` live.
  privacy::Column subject(const Column& column) const;

 private:
  bool is_revealed() const;

  const privacy::Policy& policy_;
  std::vector<std::string> names_;
};

}  // namespace erp_bridge::sheets
