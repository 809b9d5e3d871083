#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "backends/erp/backend.h"

namespace erp_bridge::erp {

// The methods that may be called. An ERP's own rights cannot be relied on: a Tryton login with no
// group at all may still edit parties.
class Allowlist {
 public:
  Allowlist(std::initializer_list<std::string_view> methods) : methods_(methods) {}

  // Throws Refusal for any other method.
  void require(std::string_view method) const;

 private:
  std::vector<std::string_view> methods_;
};

// Backend's methods that only read.
const Allowlist& read_only_methods();

// Passes on the calls that `allowed` lists, and no others. Each dialect also checks what it is
// about to send against a list of the ERP's own method names.
std::unique_ptr<Backend> behind(Allowlist allowed, std::unique_ptr<Backend> backend);

}  // namespace erp_bridge::erp
