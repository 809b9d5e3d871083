#pragma once

#include <string>

#include "bridge/access/audit_log.h"

namespace erp_bridge {

// The entry as JSON with its line end. Secrets are hidden and contact details masked, whatever the
// privacy settings say, and the length is bounded.
std::string audit_line(const AuditEntry& entry, const AuditOptions& options);

}  // namespace erp_bridge
