find_library(LIBCSV NAMES libcsv.a csv REQUIRED)
erp_bridge_library(sheets PUBLIC common privacy PRIVATE erp office OpenSSL::Crypto ${LIBCSV} ${UTF8PROC})
