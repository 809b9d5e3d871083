erp_bridge_library(tasks PUBLIC common privacy state)
