include(GNUInstallDirs)

install(TARGETS erp-bridge)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY config docs examples TYPE DOC)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The erp-bridge authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "MCP server for a company's ERP, database and documents")
set(CPACK_PACKAGE_DESCRIPTION
    "Lets an AI assistant answer questions from a company's data.\n"
    "It reads by default, masks personal data and records every call.")
list(JOIN CPACK_PACKAGE_DESCRIPTION "" CPACK_PACKAGE_DESCRIPTION)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded or read on first use, and so cannot be found by looking at the program.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, tzdata, libpq5, libpg-query1504.0")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS poppler-utils)
include(CPack)
