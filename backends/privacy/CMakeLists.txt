erp_bridge_library(privacy PUBLIC common)
