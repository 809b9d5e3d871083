erp_bridge_library(erp PUBLIC common privacy)
