find_library(STEMMER NAMES libstemmer.a stemmer REQUIRED)
erp_bridge_library(knowledge PUBLIC common PRIVATE office ${STEMMER} ${UTF8PROC})
