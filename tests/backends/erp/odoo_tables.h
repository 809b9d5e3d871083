#pragma once

// The data of the Odoo stand-in, and how Odoo searches it.

#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "backends/common/json_reader.h"

namespace erp_bridge::test {

// An exception as Odoo names it, with the status that JSON-2 gives it.
struct OdooFault {
  std::string name;
  int status = 500;
};

struct OdooField {
  std::string type;
  std::string relation;
  bool searchable = true;
  std::string inverse;  // of a one2many
};

struct OdooModel {
  std::map<std::string, OdooField> fields;
  std::vector<Json> records;  // a field that a record lacks reads as false
};

class OdooTables {
 public:
  explicit OdooTables(int version);

  std::map<std::string, OdooModel> models;

  // Adds the record, and returns a link to it.
  Json add(const std::string& model, Json record);

  // `options` are the call's named arguments.
  std::vector<Json> search(const std::string& model, const Json& domain, const Json& options) const;
  Json read(const std::string& model, const std::vector<Json>& records, const Json& options) const;

 private:
  const OdooField& field(const std::string& model, const std::string& name) const;
  bool holds(const std::string& model, const Json& record, const Json& term,
             const Json& context) const;
  bool matches(const std::string& model, const Json& record, const Json& domain, size_t& next,
               const Json& context) const;

  int version_;
};

// Two companies, with a case of everything that the dialect must get right.
void seed(OdooTables& tables, int version);

}  // namespace erp_bridge::test
