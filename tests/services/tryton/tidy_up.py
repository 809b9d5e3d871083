#!/usr/bin/python3
"""Merges, erases and archives records of seed.py, which a plain search for changes misses.

usage: /usr/bin/python3 tidy_up.py CONFIG_FILE DATABASE
"""
import sys

from proteus import Model, Wizard, config

config.set_trytond(sys.argv[2], config_file=sys.argv[1])


def party(name):
    return Model.get('party.party').find([('name', '=', name), ('active', 'in', [True, False])])[0]


twin, kept = party('Globex 100% Inc'), party('Parts Supply')
Model.get('res.user.warning')(
    user=Model.get('res.user')(1), name=f'party.replace name {twin.id} {kept.id}').save()
replace = Wizard('party.replace', [twin])
replace.form.source, replace.form.destination = twin, kept
replace.execute('replace')

closed = party('Closed Down Ltd')
erase = Wizard('party.erase', [closed])
erase.form.party = closed
erase.execute('erase')

email, = party('Müller & Söhne GmbH').contact_mechanisms
email.active = False
email.save()

screw, = Model.get('product.product').find([('code', '=', 'SCR_M4')])
screw.active = False
screw.save()
