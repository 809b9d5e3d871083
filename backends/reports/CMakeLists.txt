erp_bridge_library(reports PUBLIC common privacy erp sheets sql)
