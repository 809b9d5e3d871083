#!/usr/bin/env python3
"""Writes the demo company's ERP fixtures to demo_data/erp. The same every time it runs.

Quillfeather Coffee Roasters, in Ghent, sells to cafés, hotels, offices and shops. Every name,
address and number is invented. Dates are days before today, so the fixtures never go stale.
"""

import json
import random
import unicodedata
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

Record = dict[str, object]

HISTORY_DAYS = 540
POUNDS_PER_EURO = Decimal("0.86")
rng = random.Random(20270102)


@dataclass(frozen=True)
class Product:
    id: int
    sku: str
    name: str
    category: str
    price: Decimal
    unit: str


@dataclass(frozen=True)
class Party:
    id: int
    name: str
    city: str
    country: str
    every: int  # days between invoices
    size: int
    late: int  # days past the due date that it usually pays
    last_seen: int  # days since its last invoice, for one that has stopped ordering
    terms: int


@dataclass
class Invoice:
    party: Party
    days_ago: int
    lines: list[tuple[Product, int, Decimal]]
    kind: str = "invoice"
    state: str = "posted"
    reference: str = ""
    number: str = ""
    credits: "Invoice | None" = None
    credited_in_full: bool = False
    payments: list[tuple[int, Decimal]] = field(default_factory=list)

    @property
    def tax_rate(self) -> Decimal:
        if self.party.country != "BE":
            return Decimal(0)
        return Decimal("0.06" if self.lines[0][0].category in FOOD else "0.21")

    @property
    def total(self) -> Decimal:
        net = sum((cents(quantity * price) for _, quantity, price in self.lines), Decimal(0))
        return net + cents(net * self.tax_rate)


FOOD = ("Coffee", "Tea", "Pantry")
CATALOGUE = """\
COF-ESP-1K|House Espresso 1 kg|Coffee|21.50|bag
COF-NIT-1K|Night Shift Dark Espresso 1 kg|Coffee|19.80|bag
COF-DEC-1K|Decaf Espresso 1 kg|Coffee|24.00|bag
COF-FIL-1K|Morning Filter Blend 1 kg|Coffee|20.40|bag
COF-ETH-1K|Ethiopia Guji 1 kg|Coffee|31.00|bag
COF-COL-1K|Colombia Huila 1 kg|Coffee|27.60|bag
COF-KEN-1K|Kenya Nyeri 1 kg|Coffee|34.50|bag
COF-BRA-1K|Brazil Cerrado 1 kg|Coffee|22.90|bag
COF-GUA-1K|Guatemala Antigua 1 kg|Coffee|28.20|bag
COF-ESP-250|House Espresso 250 g|Coffee|6.40|bag
COF-ETH-250|Ethiopia Guji 250 g|Coffee|8.90|bag
COF-COL-250|Colombia Huila 250 g|Coffee|7.95|bag
COF-CLD-5L|Cold Brew Concentrate 5 l|Coffee|38.00|box
TEA-EARL|Earl Grey 500 g|Tea|18.50|tin
TEA-SEN|Sencha 500 g|Tea|26.00|tin
TEA-ROO|Rooibos 500 g|Tea|14.20|tin
TEA-CHAI|Masala Chai 1 kg|Tea|23.75|tin
PAN-COCOA|100% Cocoa Powder 1 kg|Pantry|16.90|bag
PAN-OAT|Barista Oat Drink 12 x 1 l|Pantry|22.20|case
PAN-VAN|Vanilla Syrup 700 ml|Pantry|7.80|bottle
PAN-CRM|Crème Brûlée Syrup 700 ml|Pantry|8.10|bottle
PAN-SPEC|Speculoos Biscuits, 300|Pantry|15.60|box
EQP-GRD|On-Demand Grinder|Equipment|1190.00|piece
EQP-ESP2|Two-Group Espresso Machine|Equipment|6450.00|piece
EQP-BRW|Batch Brewer 2.5 l|Equipment|780.00|piece
EQP-SCL|Barista Scale|Equipment|64.00|piece
EQP-TMP|Tamper 58 mm|Equipment|42.50|piece
EQP-JUG|Milk Jug 600 ml|Equipment|16.00|piece
SUP-CUP8|Paper Cup 8 oz|Supplies|0.0625|piece
SUP-CUP12|Paper Cup 12 oz|Supplies|0.0785|piece
SUP-LID|Cup Lid|Supplies|0.031|piece
SUP-FLT|Filter Papers, 500|Supplies|12.40|box
SUP-CLN|Machine Cleaner 900 g|Supplies|17.90|tub
SRV-TRN|Barista Training|Services|85.00|hour
SRV-MNT|Machine Maintenance|Services|72.00|hour
RAW-ARA|Green Arabica 60 kg|Raw materials|468.00|sack
RAW-BAG|Valve Bags, 1000|Raw materials|240.00|box"""

# name|city|country|every|size|late|last seen|terms
CUSTOMERS = """\
Hotel Zilverreiger|Ghent|BE|16|5|-3|0|30
Café De Draaiende Lepel|Antwerp|BE|24|2|0|0|14
Brasserie Trois Hérons|Brussels|BE|21|3|48|0|30
Kaffeehaus Möwenblick GmbH|Köln|DE|25|4|-6|0|30
Thistle & Tamper Ltd|Edinburgh|GB|28|4|4|0|30
Northgate Pantry Stores Ltd|Leeds|GB|30|6|66|0|30
Koffiebar Het Vlot|Rotterdam|NL|30|2|-2|0|14
Boulangerie L'Épi Penché|Lille|FR|35|2|9|0|30
Lumenfold Offices NV|Leuven|BE|30|3|-8|0|30
Grand Hôtel des Brumes|Liège|BE|26|5|35|0|45
De Stille Leeszaal|Bruges|BE|45|1|1|0|14
Markthal Vier Winden BV|Utrecht|NL|28|6|2|0|30
Bäckerei Sonnenkruste|Aachen|DE|40|2|-1|0|14
Velodroom Koffiestop|Oudenaarde|BE|50|1|12|0|14
Campus Catering Scheldeoever|Ghent|BE|27|5|6|0|45
The Paper Lantern Café|Bristol|GB|45|2|0|0|30
Salon Mirabelle|Metz|FR|48|2|3|0|30
Strandpaviljoen Duinpieper|Ostend|BE|32|3|20|130|30
Bistro Ankerlicht|Hamburg|DE|30|4|5|210|30
Werkplaats Negen|Eindhoven|NL|55|1|0|0|14
Hostel Blauwe Kraai|Antwerp|BE|42|2|75|0|14
Épicerie du Petit Quai|Namur|BE|50|2|-4|0|30
Theater De Spiegelzaal|Mechelen|BE|60|2|8|0|30
Pixelmolen Studios|Kortrijk|BE|58|1|-5|0|30
Kiosk Am Rabenturm|Trier|DE|65|1|2|0|14
Auberge des Deux Saules|Dinant|BE|40|2|10|300|30
Harbour Mile Deli Ltd|Dover|GB|60|3|7|0|30
Zorgcentrum Lindeschaduw|Hasselt|BE|52|3|0|0|45"""
SUPPLIERS = """\
Greenwake Bean Importers|Antwerp|BE|36|8|-2|0|30
Verpakking Vouwlijn BV|Breda|NL|90|2|0|0|30
Officina Vaporetta Srl|Milan|IT|150|1|-5|0|60"""
SUPPLIED = {"Greenwake": "RAW-ARA", "Verpakking": "RAW-BAG", "Officina": "EQP-GRD"}
CONTACTS = [("Lotte Verbraecken", 1), ("Anatole Ferrandin", 3), ("Morag Pennycuik", 5)]
REGIONS = {
    "Wallonia": ("Liège", "Namur", "Dinant"),
    "Brussels": ("Brussels",),
}
REGION_BY_COUNTRY = {
    "BE": "Flanders",
    "NL": "Netherlands",
    "DE": "Germany",
    "FR": "France",
    "GB": "United Kingdom",
    "IT": "Italy",
}
# By customer id. The others are cafés.
SEGMENTS = {
    "Hotels": (1, 10, 21, 26),
    "Restaurants": (3, 18, 19),
    "Shops": (6, 8, 12, 13, 22, 25, 27),
    "Offices": (9, 20, 24),
    "Institutions": (15, 23, 28),
    "Suppliers": (29, 30, 31),
}
# customer id, days since the order, days promised
OPEN_ORDERS = [(10, 31, 7), (6, 24, 10), (4, 15, 7), (12, 11, 5), (2, 6, 4), (1, 4, 7), (9, 2, 5), (5, 1, 10)]
DIAL_CODES = {"BE": 32, "NL": 31, "DE": 49, "FR": 33, "GB": 44, "IT": 39}
STREETS = ["Lantern Quay", "Heron Lane", "Old Mill Row", "Linden Square", "Ropewalk"]

PRODUCTS = [
    Product(number, sku, name, category, Decimal(price), unit)
    for number, (sku, name, category, price, unit) in enumerate(
        (line.split("|") for line in CATALOGUE.splitlines()), 1
    )
]


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def read_parties(table: str, first_id: int) -> list[Party]:
    rows = (line.split("|") for line in table.splitlines())
    return [
        Party(number, row[0], row[1], row[2], *map(int, row[3:]))
        for number, row in enumerate(rows, first_id)
    ]


def slug(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).lower()
    return "".join(letter for letter in plain if "a" <= letter <= "z")[:20]


def partner_record(party: Party, number: int, contact: str = "") -> Record:
    mailbox = slug(contact.split()[0]) if contact else "accounts"
    record: Record = {"id": number, "name": contact or party.name}
    if contact:
        record |= {"is_person": True, "parent_id": party.id}
    record["email"] = f"{mailbox}@{slug(party.name)}.example"
    if number % 9:
        record["phone"] = f"+{DIAL_CODES[party.country]} 0 555 01 {number + 10}"
    record |= {"city": party.city, "country": party.country}
    record["region"] = next(
        (name for name, cities in REGIONS.items() if party.city in cities),
        REGION_BY_COUNTRY[party.country],
    )
    if not contact:
        record["segment"] = next((s for s, ids in SEGMENTS.items() if party.id in ids), "Cafés")
        record["street"] = f"{rng.randint(1, 180)} {rng.choice(STREETS)}"
        record["postal_code"] = str(rng.randint(1000, 9999))
        record["tax_id"] = f"{party.country}000{rng.randint(100000, 999999)}"
    if party.last_seen > 270:
        record["active"] = False
    return record


def sale_lines(party: Party) -> list[tuple[Product, int, Decimal]]:
    """Food or not, never both, so that one tax rate covers the invoice."""
    is_food = rng.random() < 0.85
    shelf = [p for p in PRODUCTS if (p.category in FOOD) == is_food and p.sku[:3] != "RAW"]
    lines = []
    for product in rng.sample(shelf, rng.choice([1, 2, 2, 3, 4] if is_food else [1, 2])):
        quantity = rng.randint(2, 6) * party.size
        if product.price < 1:
            quantity *= 250
        elif product.price > 100:
            quantity = 1
        elif not is_food:
            quantity = rng.randint(1, 6)
        price = product.price
        if party.country == "GB":
            price = (price * POUNDS_PER_EURO).quantize(price, ROUND_HALF_UP)
        lines.append((product, quantity, price))
    return lines


def bill_lines(party: Party) -> list[tuple[Product, int, Decimal]]:
    product = next(p for p in PRODUCTS if p.sku == SUPPLIED[party.name.split()[0]])
    cost = product.price if product.sku[:3] == "RAW" else cents(product.price * Decimal("0.6"))
    return [(product, party.size + rng.randint(0, 3), cost)]


def pay(invoice: Invoice) -> None:
    """A late payer often sends part of the amount first."""
    party, owed = invoice.party, invoice.total
    due = invoice.days_ago - party.terms
    if party.late > 30 and due > 10 and rng.random() < 0.5:
        part = (owed / 2).quantize(Decimal(1))
        invoice.payments.append((due - 10, part))
        owed -= part
    settled = min(due - party.late - rng.randint(-4, 4), invoice.days_ago)
    if settled >= 0:
        invoice.payments.append((settled, owed))


def history(party: Party, kind: str) -> list[Invoice]:
    invoices = []
    days_ago = party.last_seen + rng.randrange(party.every)
    while days_ago < HISTORY_DAYS:
        invoice = Invoice(party, days_ago, (bill_lines if kind == "bill" else sale_lines)(party))
        invoice.kind = kind
        if party.size >= 4:
            invoice.reference = f"PO-{rng.randint(1000, 9999)}"
        pay(invoice)
        invoices.append(invoice)
        days_ago += party.every + rng.randint(-3, 3)
    return invoices


def credit(invoice: Invoice, in_full: bool) -> Invoice:
    """A full credit settles its invoice. Another is refunded when it falls due."""
    product, quantity, price = invoice.lines[0]
    lines = invoice.lines if in_full else [(product, max(quantity // 4, 1), price)]
    note = Invoice(invoice.party, invoice.days_ago - 3, [(p, -q, c) for p, q, c in lines])
    note.kind = "bill_credit" if invoice.kind == "bill" else "credit_note"
    note.credits = invoice
    refunded = note.days_ago if in_full else note.days_ago - invoice.party.terms
    if refunded > 0:
        note.payments = [(refunded, note.total)]
    if in_full:
        invoice.credited_in_full = True
        invoice.payments = [(note.days_ago, invoice.total)]
    return note


def all_invoices(customers: list[Party], suppliers: list[Party]) -> list[Invoice]:
    sales = [invoice for party in customers for invoice in history(party, "invoice")]
    bills = [bill for party in suppliers for bill in history(party, "bill")]
    chosen = rng.sample([invoice for invoice in sales if invoice.days_ago > 30], 22)
    recent = [i for i in sales if 4 < i.days_ago < 20 and i.party.terms >= 30][:3]
    notes = [credit(invoice, in_full=n < 4) for n, invoice in enumerate(chosen[:16] + recent)]
    notes += [credit(bill, in_full=False) for bill in bills[2:4]]
    for invoice in chosen[16:21]:
        invoice.state, invoice.payments = "cancelled", []
    chosen[21].payments = []  # one old debt, in dispute
    drafts = [Invoice(p, p.id % 3, sale_lines(p), state="draft") for p in customers[:5]]

    invoices = sorted(sales + bills + notes + drafts, key=lambda invoice: -invoice.days_ago)
    prefixes = {"invoice": "INV", "credit_note": "CN", "bill": "BILL", "bill_credit": "BCN"}
    for kind, prefix in prefixes.items():
        issued = [i for i in invoices if i.kind == kind and i.state != "draft"]
        for number, invoice in enumerate(issued, 1):
            invoice.number = f"{prefix}-{number:04}"
    return invoices


def invoice_record(number: int, invoice: Invoice) -> Record:
    """Leaves out what the program takes by default."""
    optional: Record = {
        "number": invoice.number,
        "reference": f"Credits {invoice.credits.number}" if invoice.credits else invoice.reference,
        "kind": invoice.kind != "invoice" and invoice.kind,
        "state": invoice.state != "posted" and invoice.state,
        "credited_in_full": invoice.credited_in_full,
        "currency": invoice.party.country == "GB" and "GBP",
        "tax_rate": invoice.tax_rate,
        "payments": [{"days_ago": days, "amount": amount} for days, amount in invoice.payments],
    }
    return {
        "id": number,
        "partner": invoice.party.id,
        "days_ago": invoice.days_ago,
        "terms": invoice.party.terms,
        **{key: value for key, value in optional.items() if value},
        "lines": [{"product": p.id, "quantity": q, "price": c} for p, q, c in invoice.lines],
    }


def write(name: str, records: list[Record]) -> None:
    lines = (json.dumps(r, ensure_ascii=False, separators=(",", ":"), default=str) for r in records)
    path = Path(__file__).resolve().parent.parent / "demo_data" / "erp" / name
    path.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")


def main() -> None:
    customers = read_parties(CUSTOMERS, 1)
    suppliers = read_parties(SUPPLIERS, len(customers) + 1)
    partners = [partner_record(party, party.id) for party in customers + suppliers]
    for name, company in CONTACTS:
        partners.append(partner_record(customers[company - 1], len(partners) + 1, name))
    write("partners.json", partners)
    write("products.json", [vars(product) | {"currency": "EUR"} for product in PRODUCTS])
    invoices = all_invoices(customers, suppliers)
    write("invoices.json", [invoice_record(n, invoice) for n, invoice in enumerate(invoices, 1)])
    orders = []
    for number, (customer, days_ago, promised) in enumerate(OPEN_ORDERS, len(invoices) + 1):
        party = customers[customer - 1]
        order = Invoice(party, days_ago, sale_lines(party), state="draft")
        orders.append(invoice_record(number, order) | {"terms": promised})
    write("open_orders.json", orders)


if __name__ == "__main__":
    main()
