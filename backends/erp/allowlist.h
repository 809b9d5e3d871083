#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "backends/erp/backend.h"
#include "backends/erp/connection.h"

namespace erp_bridge::erp {

// The methods that may be called. An ERP's own rights cannot be relied on: a Tryton login with no
// group at all may still edit parties.
class Allowlist {
 public:
  Allowlist(std::initializer_list<std::string_view> methods) : methods_(methods) {}

  // Adds a method that changes the ERP, and those that only its plan reads with.
  void add_write(std::string_view method, std::initializer_list<std::string_view> reads = {});

  // Throws Refusal for any other method.
  void require(std::string_view method) const;
  bool is_write(std::string_view method) const;

 private:
  std::vector<std::string_view> methods_;
  std::vector<std::string_view> writes_;
};

// Backend's methods that only read.
const Allowlist& read_only_methods();

// Those, and the ones that `writes` call for.
Allowlist methods_with(Writes writes);

// Passes on the calls that `allowed` lists, and no others. Each dialect also checks what it is
// about to send against a list of the ERP's own method names.
std::unique_ptr<Backend> behind(Allowlist allowed, std::shared_ptr<Backend> backend);

}  // namespace erp_bridge::erp
