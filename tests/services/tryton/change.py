#!/usr/bin/python3
"""Does a day's work in a database that seed.py has filled.

usage: /usr/bin/python3 change.py CONFIG_FILE DATABASE

Open receivables grow by 302.50 EUR and shrink by 100.00 EUR.
"""
import datetime as dt
import sys
from decimal import Decimal as D

from proteus import Model, Wizard, config

config.set_trytond(sys.argv[2], config_file=sys.argv[1])
TODAY = dt.date.today()


def one(model, field, value):
    return Model.get(model).find([(field, '=', value)])[0]


acme, desk = one('party.party', 'name', 'Acme Corp'), one('product.product', 'code', 'DESK')

invoice = Model.get('account.invoice')(type='out')
invoice.party, invoice.invoice_date = acme, TODAY
line = invoice.lines.new()
line.product, line.quantity, line.unit_price = desk, 1, D(250)
invoice.click('post')

payment = Wizard('account.invoice.pay', [one('account.invoice', 'reference', 'overdue 100 days')])
payment.form.payment_method = one('account.invoice.payment.method', 'company', invoice.company.id)
payment.form.date, payment.form.amount = TODAY, D(100)
payment.execute('choice')
payment.form.type = 'partial'
payment.execute('pay')

one('account.invoice', 'reference', 'draft').delete()

address = one('party.address', 'party', acme.id)
address.city = 'Mons'
address.save()

sale = Model.get('sale.sale')(party=acme)
sale.currency, sale.invoice_method = one('currency.currency', 'code', 'USD'), 'manual'
sale.sale_date, sale.shipping_date = TODAY - dt.timedelta(days=9), TODAY - dt.timedelta(days=4)
line = sale.lines.new()
line.product, line.quantity = desk, 2
line.unit_price = D(300)
sale.click('quote')
sale.click('confirm')
