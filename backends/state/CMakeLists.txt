erp_bridge_library(state PUBLIC common sql PRIVATE OpenSSL::Crypto)
