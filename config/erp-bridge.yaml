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

# A PostgreSQL (postgresql://user:password@host/name) in which replicas share tasks and confirmations. Default: SQLite in DATA_DIR.
#state_url:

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

# The tools that --allow-write offers, comma-separated. Default: create_invoice and update_partner.
#write_tools:

# Seconds after which the ERP's mirror is refreshed before it answers. 0 is every time.
#mirror_max_age: 300

# Where the company's days begin, such as Europe/Brussels. Default: the ERP's own, or else this machine's.
#company_time_zone:

# The SQL database: postgresql://user:password@host/name, sqlite:///relative.db, sqlite:////absolute.db, or a SQLite file's path.
#database_url:

# The tables and views that can be read, comma-separated. Default: all but those of payroll and credentials.
#allowed_tables:

# Seconds that a SQL query may take.
#query_timeout: 5

# A folder of .csv and .xlsx files.
#sheets_dir:

# point or comma, for a number such as 1.234 that nothing else in its sheet settles. With auto it is refused.
#sheets_decimal_mark: auto

# A Google spreadsheet: its id, or its address from the browser.
#sheets_spreadsheet_id:

# The JSON key file of the service account that the spreadsheet is shared with.
#google_application_credentials:

# The Google Sheets API, or a gateway before it.
#sheets_api_url: https://sheets.googleapis.com

# Folder of .md, .txt, .docx and .pdf documents to search, with the folders inside it.
#kb_dir:

# Serve one assistant (stdio), or a team at /mcp (http).
#transport: stdio

# The address that HTTP listens on; 0.0.0.0 is every one.
#host: 127.0.0.1

# The port that HTTP listens on; 0 takes a free one.
#port: 8000

# Where clients reach the server, such as https://erp.example.com/mcp. OAuth needs it.
#public_url:

# Host names accepted in Host and Origin, comma-separated, besides loopback and that of PUBLIC_URL.
#mcp_allowed_hosts:

# Calls a minute for each HTTP user; 0 is no limit.
#rate_limit: 600

# Serve HTTPS with this certificate chain (PEM).
#tls_cert_file:

# That certificate's private key (PEM).
#tls_key_file:

# Bearer tokens for HTTP, as user:token,user:token. Each may read and keep tasks.
#mcp_api_tokens:

# Accept this OAuth or OpenID provider's access tokens. Exactly their iss claim.
#oauth_issuer:

# The aud claim of tokens for this server. Default: PUBLIC_URL.
#oauth_audience:

# The claim that names the user.
#oauth_user_claim: sub

# The claim that names the user's role, such as groups or realm_access.roles.
#oauth_role_claim:

# Certificates (PEM) to trust for the provider, instead of the system's.
#oauth_ca_file:

# A new audit log is begun at this size, and the old one kept beside it; 0 is never.
#audit_rotate_bytes: 268435456
