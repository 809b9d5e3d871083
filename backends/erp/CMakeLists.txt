find_package(date REQUIRED)
erp_bridge_library(erp PUBLIC common privacy PRIVATE date::date-tz OpenSSL::Crypto)
