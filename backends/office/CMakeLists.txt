find_library(LIBZIP zip REQUIRED)
find_library(PUGIXML NAMES libpugixml.a pugixml REQUIRED)
erp_bridge_library(office PUBLIC common ${PUGIXML} PRIVATE ${LIBZIP})
