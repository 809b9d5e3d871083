# Save this as erp-bridge.yaml, and remove the # before each setting that you need.
# Put quotes around a password. `erp-bridge doctor` checks the result.

# Serve the demo company instead of any real source, offline.
#demo: false

# Seconds that a call may wait for a server, retries included.
#request_timeout: 30

# Most rows on one page of a result.
#max_rows: 500

# Most bytes of JSON in one result. A page ends early rather than exceed it.
#max_result_bytes: 60000

# Personal data is masked (on), left out (strict) or shown (off).
#pii_masking: on

# More to protect, comma-separated: column, table.column or a class.
#pii_columns:

# What to show after all, comma-separated: column, table.column or a class.
#pii_reveal:

# Folder for the bridge's own data. Default: $XDG_DATA_HOME/erp-bridge, or ~/.local/share/erp-bridge.
#data_dir:

# The audit log. Default: audit.jsonl in DATA_DIR.
#audit_log:

# The ERP's address. Default: http://localhost:8069, only when no other source is set.
#backend_url:

# auto, generic, odoo or tryton. auto asks the server, and sends no credentials to do so.
#backend_kind: auto

# API key, for Odoo or a generic ERP.
#backend_api_key:

# The ERP login.
#backend_username:

# That login's password.
#backend_password:

# The ERP's database. Not needed if the URL names it or the server has only one.
#backend_database:

# The company to read, by name or id. Default: the login's own.
#backend_company:

# Certificates (PEM) to trust for the ERP, instead of the system's.
#backend_ca_file:

# Offer no tool that changes the ERP. --allow-write clears it.
#readonly: true
