"""Adds 400 posted invoices of three lines to a seeded Tryton. Run as seed.py is."""

import datetime
import importlib
import sys
from decimal import Decimal

# Tryton ships no type information.
proteus = importlib.import_module("proteus")
proteus.config.set_trytond(sys.argv[2], config_file=sys.argv[1])
Invoice = proteus.Model.get("account.invoice")
parties = proteus.Model.get("party.party").find([("id", "in", [3, 4, 5, 6])])
products = proteus.Model.get("product.product").find([])
context = proteus.config.get_config().context

templates = []
for number, party in enumerate(parties, 1):
    invoice = Invoice(type="out", party=party)
    for product in products:
        line = invoice.lines.new()
        line.product, line.quantity, line.unit_price = product, number, Decimal("12.50")
    invoice.save()
    templates.append(invoice.id)
today = {"invoice_date": datetime.date.today()}
Invoice.post([i for _ in range(100) for i in Invoice._proxy.copy(templates, today, context)], context)
