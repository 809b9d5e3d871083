#include "backends/sql/schema.h"

namespace erp_bridge::sql {

void classify_column(Column& column, const privacy::ColumnEvidence& evidence, const Table* before) {
  column.classification = privacy::classify(evidence);
  if (before == nullptr || column.classification.data_class != privacy::DataClass::kOrdinary)
    return;
  const auto known = std::ranges::find(before->columns, column.key, &Column::key);
  if (known != before->columns.end()) column.classification = known->classification;
}

std::chrono::steady_clock::time_point next_sampling(std::chrono::steady_clock::time_point start) {
  constexpr int kRestPerWork = 30;
  const auto now = std::chrono::steady_clock::now();
  return now + (now - start) * kRestPerWork;
}

}  // namespace erp_bridge::sql
