#include "backends/privacy/business_codes.h"

#include <algorithm>

#include "backends/common/text.h"

namespace erp_bridge::privacy {

const Terms kPapers(
    "invoice inv creditnote deliverynote order po calloff quote contract ticket receipt voucher "
    "docno docnum docnumber document period part article item model batch lot gl glaccount ledger "
    "costcentre costcenter artikel* artnr rechnung* beleg* auftrag* bestell* lieferschein* "
    "gutschrift* angebot* chargennummer kundennummer kundennr kdnr renr sachkonto sachkonten "
    "kostenstelle facture avoir devis commande cde factura pedido albaran factuur");
const Terms kCodeWords(
    "number no nr n num numero *snummer *nummer id code clave reference ref konto kontonummer de");

namespace {

const Terms kThings(
    "sku pn mpn ean upc gtin isbn barcode serial imei tracking consignment awb hs tariff "
    "zolltarif* sendung* seriennummer siret siren vat tva");

}  // namespace

bool names_a_business_code(const Words& column_name) {
  return (column_name.has(kPapers) || column_name.has(kThings)) &&
         column_name.without(kPapers).without(kThings).without(kCodeWords).empty();
}

CodeLabel code_label_of(std::string_view before) {
  constexpr size_t kReach = 32;
  before.remove_prefix(before.size() - std::min(before.size(), kReach));
  // A thing's number may have many groups. Other labels reach past no digit, and no clause.
  const std::string_view text = before.substr(0, before.find_last_not_of("0123456789 ") + 1);
  const std::string_view clause = text.substr(text.find_last_of("0123456789,;\n") + 1);
  if (std::ranges::none_of(clause, is_letter)) return CodeLabel::kNone;
  const Words words(clause);
  const Words label = words.without(kCodeWords);
  if (label.ends_with(kThings) || words.ends_with(kThings)) return CodeLabel::kThing;
  if (!trim(before.substr(text.size())).empty()) return CodeLabel::kNone;
  if (label.ends_with(kPapers) || words.ends_with(kPapers)) {
    static const Terms numbers("no nr n num *nummer number numero id");
    return words.ends_with(numbers) || text.ends_with('#') ? CodeLabel::kNumber : CodeLabel::kPaper;
  }
  static const Terms references("ref reference");
  return words.ends_with(references) ? CodeLabel::kPaper : CodeLabel::kNone;
}

}  // namespace erp_bridge::privacy
