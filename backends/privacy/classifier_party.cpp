#include "backends/privacy/classifier_party.h"

#include <algorithm>

#include "backends/common/text.h"
#include "backends/privacy/sampled_values.h"
#include "backends/privacy/subject.h"
#include "backends/privacy/written_names.h"

namespace erp_bridge::privacy {
namespace {

Classification person() { return {DataClass::kPersonName, "it names a person"}; }
Classification customer() { return {DataClass::kCustomerName, "it names a customer"}; }

// Keys, codes such as #1001, and the ways to reach somebody.
bool holds_no_names(const ColumnEvidence& column) {
  const auto is_no_name = [](std::string_view value) {
    constexpr auto kChannels = names("email", "e-mail", "mail", "phone", "sms", "post", "none");
    const bool has_letters =
        std::ranges::any_of(value, [](char c) { return is_letter(c) || !is_ascii(c); });
    return !has_letters || std::ranges::count(kChannels, ascii_lower(value)) > 0;
  };
  return column.kind == ValueKind::kDate || holds_keys(column) || all_values(column, is_no_name);
}

// A text column that is still empty may get names later.
bool may_hold_names(const ColumnEvidence& column) {
  if (column.sample.empty()) return column.kind == ValueKind::kText;
  return most_values(column, may_be_name) && !holds_flags(column);
}

// Whose name a column holds: that of the party that it mentions, or else that of its table's.
Classification by_party(const ColumnEvidence& column, const Words& words, Subject subject) {
  static const Terms padding(
      "full display legal complete complet completo preferred voller de del du of sales account "
      "next primary emergency support store");
  static const Terms firms("company business firm firma firmen societe entreprise empresa");
  static const Terms invoiced("billing bill billto ship shipping shipto invoice");
  static const Terms legal_names("raisonsociale razonsocial");
  const auto name = words.find(kNames);
  const Words rest = (name ? words.without(*name) : words).without(padding);
  static const Terms halves("first last given");
  const bool lists_parties = subject == Subject::kPeople || subject == Subject::kCustomers;
  if (lists_parties && !words.empty() && words.without(halves).empty()) return person();
  if (rest.empty()) {
    if (!name || !lists_parties) return {};
    return subject == Subject::kPeople ? person() : customer();
  }
  // `parent_name` and `lead` are more often about categories and sales than about people.
  static const Terms doubtful("parent lead agent driver");
  if (rest.without(kCustomers).without(kPeople).empty()) {
    if (!rest.has(kPeople)) return customer();
    if (!rest.without(doubtful).empty() || subject == Subject::kPeople) return person();
  }
  const bool is_invoiced =
      rest.without(kCustomers).without(firms).without(invoiced).empty() &&
      (name || (rest.has(firms) && rest.has(invoiced)) || subject == Subject::kCustomers ||
       subject_of_table(column.table) == Subject::kCustomers);
  return is_invoiced || words.has(legal_names) ? customer() : Classification{};
}

// Where goods or papers go: a key, a name or a whole address, as the values show.
Classification by_destination(const ColumnEvidence& column, const Words& words) {
  static const Terms shipped(
      "shipto shippedto shippingto deliverto deliveredto deliveryto sendto sentto mailto consignee "
      "lieferungan liefernan versandan livrera livrea livraisona expediera enviara envioa "
      "entregara");
  static const Terms billed(
      "billto billedto billfrom invoiceto invoicedto soldto remitto payto rechnungan facturera "
      "facturea facturara");
  static const Terms places("delivery destination lieferort livraison entrega destino home");
  static const Terms padding("party name point place location details lieu lugar de");
  const Words rest = words.without(padding);
  const bool is_shipped = rest.are_only(shipped);
  const bool is_party = is_shipped || rest.are_only(billed);
  const bool is_empty_text = column.sample.empty() && column.kind == ValueKind::kText;
  if ((is_party || rest.are_only(places)) && !words.has(kNames) &&
      (most_values(column, has_house_number) || (is_party && is_empty_text))) {
    return {DataClass::kStreet, "it says where something is sent"};
  }
  if (!is_party) return {};
  const bool is_person = is_shipped && !words.has(kNames) && may_hold_names(column) &&
                         most_values(column, is_written_as_full_name);
  return is_person ? person() : customer();
}

// Who did something, or has a part in it: `signed_by`, `erstellt_von`, `Deal owner`.
bool names_a_role(const ColumnEvidence& column, const Words& words) {
  static const Terms by("by von durch par por");
  static const Terms roles(
      "assignedto allocatedto reportsto reportingto escalatedto issuedto handedto attn attention "
      "zhd zuhanden who wer qui quien knownas decisionmaker requester requestor reporter signer "
      "signatory creator organiser organizer interviewer mentor witness caller *vorgesetzte* "
      "*betreuer* *berater* *leiter *leiterin geschaftsfuhrer* geschaeftsfuhrer* "
      "geschaeftsfuehrer* verantwortlich* zustandig* zustaendig* unterzeichner ersteller "
      "*techniker monteur interlocuteur signataire demandeur gerant dirigeant conseiller "
      "technicien jefe encargado gerente firmante solicitante asesor spoketo spokewith metwith poc "
      "nok gp icecontact clinician practitioner hygienist physio optician stylist tutor trainer "
      "coach carer waiter picker packer installer fitter mechanic engineer surveyor inspector "
      "consultant adviser advisor recruiter guarantor anspr notfallkontakt erfasser *bearbeiter "
      "halter mechaniker assistant cntctprsn representantlegal agente avalista behandler abholer "
      "unterschrift prufer pruefer praticien receptionnaire livreur chauffeur intervenant "
      "repartidor conductor camarero");
  // These are as often said of a carrier, a means of payment, a cause or a kind of thing.
  static const Terms doubtful(
      "paid pay payment settled ship shipped sent delivered transport transported supplied "
      "provided published powered funded caused triggered blocked replaced superseded sort sorted "
      "group grouped order filter priced measured billed contact bezahlt zahlung versand geliefert "
      "paye regle expedie livre pagado enviado");
  static const Terms of_goods("made manufactured hergestellt fabrique fabricado");
  static const Terms doubtful_roles(
      "commercial comercial tecnico author autor auteur referred champion sponsor bookedfor "
      "reservedfor tenant landlord child besteller mieter locataire inquilino");
  // French and Spanish put the role first: "Responsable du dossier".
  static const Terms leading_roles("responsable personne persona chef charge");
  static const Terms guests("bookedfor reservedfor");
  const Words clause = (words.are_only(guests) ? words : words.first_clause()).without(kNames);
  const bool is_agent = clause.ends_with(by) && !clause.without(by).empty();
  if (!is_agent && !clause.ends_with(roles) && !clause.ends_with(kPeople) &&
      !clause.ends_with(doubtful_roles) && !clause.starts_with(leading_roles)) {
    return false;
  }
  if (!may_hold_names(column) || clause.has(of_goods)) return false;
  static const Terms owners("owner manager");
  if (is_agent ? !clause.has(doubtful) : clause.ends_with(roles) || clause.ends_with(owners)) {
    return true;
  }
  static const Terms sellers("commercial comercial");
  if (clause.without(sellers).empty()) return true;
  static const Terms makers("author autor auteur parent lead agent driver");
  static const Terms posts("comment post review ticket note");
  if (clause.ends_with(makers)) return clause.has(posts) || Words(column.table).ends_with(posts);
  const auto is_no_carrier = [](std::string_view value) {
    static const Terms means(
        "card transfer debit cash pay paypal mail post express freight logistics parcel courier "
        "dhl dpd gls ups fedex");
    return is_written_as_full_name(value) && !Words(value).has(means);
  };
  return most_values(column, is_no_carrier);
}

}  // namespace

Classification classify_party(const ColumnEvidence& column, const Words& words, Subject subject) {
  static const Terms programs("useragent");
  if (holds_no_names(column) || words.has(programs)) return {};
  Classification found = by_destination(column, words);
  if (found.data_class == DataClass::kOrdinary) found = by_party(column, words, subject);
  if (found.data_class == DataClass::kOrdinary && words.first_clause().has(kNames)) {
    found = by_party(column, words.first_clause(), subject);
  }
  return found.data_class == DataClass::kOrdinary && names_a_role(column, words) ? person() : found;
}

}  // namespace erp_bridge::privacy
