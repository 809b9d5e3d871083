#include "backends/privacy/classifier.h"

#include "backends/privacy/business_codes.h"
#include "backends/privacy/classifier_content.h"
#include "backends/privacy/classifier_detail.h"
#include "backends/privacy/classifier_party.h"
#include "backends/privacy/sampled_values.h"
#include "backends/privacy/subject.h"

namespace erp_bridge::privacy {
namespace {

// Products, firms and shops are often called after people, and codes are written like phones.
bool names_a_thing(const ColumnEvidence& column, const Words& words, DataClass guess) {
  static const Terms things(
      "product item article artikel produkt produit producto brand company supplier vendor artist "
      "composer title category sku isbn ean gtin barcode version mpn model modell");
  static const Terms places(
      "city cities town store shop room hall venue school county state country ort stadt ville "
      "ciudad");
  if (words.has(things)) return true;
  const Words table(column.table);
  if (words.without(kNames).empty() && table.ends_with(things)) return true;
  if (guess == DataClass::kPersonName) {
    return words.without(kNames).empty() ? table.ends_with(places)
                                         : words.without(kNames).without(places).empty();
  }
  const bool is_code = guess == DataClass::kPhone || guess == DataClass::kNationalId;
  const bool in_a_register = table.ends_with(things) || table.ends_with(kPapers);
  return is_code && (names_a_business_code(words) || (in_a_register && words.are_only(kCodeWords)));
}

}  // namespace

Classification classify(const ColumnEvidence& column) {
  if (column.kind == ValueKind::kBoolean) return {};
  const Words words(column.name);
  const Subject subject = column.subject ? *column.subject : subject_of_table(column.table);
  Classification by_name = classify_detail(column, words, subject);
  if (by_name.data_class == DataClass::kSecret) return by_name;
  if (by_name.data_class != DataClass::kOrdinary) {
    const bool is_switch = column.kind == ValueKind::kNumber && holds_flags(column) &&
                           by_name.data_class != DataClass::kPay;
    return is_switch ? Classification{} : by_name;
  }
  by_name = classify_party(column, words, subject);
  if (by_name.data_class == DataClass::kPersonName || by_name.data_class == DataClass::kStreet ||
      column.kind == ValueKind::kDate) {
    return by_name;
  }
  Classification by_content = classify_content(column.sample);
  const bool is_guess = by_content.data_class == DataClass::kPersonName ||
                        by_content.data_class == DataClass::kPhone ||
                        by_content.data_class == DataClass::kStreet ||
                        by_content.data_class == DataClass::kNationalId ||
                        by_content.data_class == DataClass::kIpAddress;
  // A customer may well be a person, but a parcel may go to somebody who is no customer.
  static const Terms parcels("ship shipping shipto");
  const bool is_known = by_name.data_class != DataClass::kOrdinary && !words.has(parcels) &&
                        by_content.data_class == DataClass::kPersonName;
  const bool overruled =
      is_guess && (is_known || names_a_thing(column, words, by_content.data_class));
  if (by_content.data_class != DataClass::kOrdinary && !overruled) return by_content;
  static const Terms posts("title position role job department poste puesto cargo");
  if (by_name.data_class == DataClass::kOrdinary && subject == Subject::kPeople &&
      holds_prose(column) && !words.has(posts)) {
    return {DataClass::kPersonalNote, "it has sentences, in a table of people"};
  }
  return by_name;
}

}  // namespace erp_bridge::privacy
