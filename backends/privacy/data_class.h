#pragma once

#include "backends/common/fields.h"

namespace erp_bridge::privacy {

// What a column or field holds, as far as privacy cares.
enum class DataClass {
  kOrdinary,
  kSecret,
  // Contact and identity:
  kEmail,
  kPhone,
  kStreet,
  kBirthDate,
  kNationalId,
  kTaxId,
  kBankAccount,
  kPay,
  kPhoto,
  kIpAddress,
  kPersonalNote,  // free text about a person
  // Names:
  kPersonName,
  kCustomerName,  // the name a customer is invoiced under
};

constexpr auto enum_names(DataClass /*tag*/) {
  return names("ordinary", "secret", "email", "phone", "street", "birth_date", "national_id",
               "tax_id", "bank_account", "pay", "photo", "ip_address", "personal_note",
               "person_name", "customer_name");
}

constexpr bool is_contact_or_identity(DataClass data_class) {
  return data_class >= DataClass::kEmail && data_class <= DataClass::kPersonalNote;
}

}  // namespace erp_bridge::privacy
