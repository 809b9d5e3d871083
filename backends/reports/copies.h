#pragma once

// The ERP's mirror and the sheets, as files that SQL can attach.

#include "backends/erp/mirror/mirror.h"
#include "backends/erp/mirror/schema.h"
#include "backends/sheets/sheet.h"
#include "backends/sheets/source.h"
#include "backends/sql/sqlite/file.h"

namespace erp_bridge::reports {

// Null if the mirror has none of that name.
const erp::MirrorTable* mirror_table(std::string_view name);

sql::SqliteFile file_of(const erp::Snapshot& snapshot);

inline constexpr std::string_view kSheetPrefix = "sheet_";

// Budget/Q1 2026 gives sheet_budget_q1_2026.
std::string table_name_of(const sheets::Tab& tab);
std::string description_of(const sheets::Tab& tab);

// Its main table, in memory. Throws Error if it has none.
sql::SqliteFile file_of(const sheets::Sheet& sheet, const sheets::Tab& tab,
                        const std::string& name);

// What a reader of that table must know. Throws Error if a column's values cannot be trusted.
std::vector<std::string> notes_on(const sheets::Sheet& sheet, const sheets::Tab& tab,
                                  const privacy::Policy& policy);

}  // namespace erp_bridge::reports
