#include "backends/erp/stale_mirror.h"

#include "backends/common/log.h"
#include "backends/erp/mirror/store.h"

namespace erp_bridge::erp {

void mark_stale(const Mirror& mirror) {
  try {
    const std::optional<Snapshot> snapshot = mirror.current();
    if (!snapshot) return;
    sqlite::Database database = open_mirror_store(snapshot->file);
    sqlite::Transaction transaction(database);
    std::optional<Pass> pass = load_pass(database, Slot::kFinished);
    if (!pass) return;
    pass->began = 0;
    save_pass(database, Slot::kFinished, pass);
    transaction.commit();
  } catch (const Error& error) {
    log::warning(fmt::format("The mirror may lack the last write until MIRROR_MAX_AGE is over: {}",
                             error.what()));
  }
}

}  // namespace erp_bridge::erp
