#pragma once

// libpq brings twenty shared libraries with it, and the parser is large: both are loaded on first
// use, so that a launch without PostgreSQL pays nothing for them.

#include <libpq-fe.h>
#include <pg_query.h>

namespace erp_bridge::sql::pg {

// Never unloaded. Throws Error if the library is not installed.
class SharedLibrary {
 public:
  SharedLibrary(const char* file, const char* package);

 protected:
  void* symbol(const char* name) const;

 private:
  void* handle_;
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name
#define ERP_BRIDGE_IMPORT(f) decltype(&::f) f = reinterpret_cast<decltype(&::f)>(symbol(#f))

struct ClientLibrary : SharedLibrary {
  using SharedLibrary::SharedLibrary;
  ERP_BRIDGE_IMPORT(PQbackendPID);
  ERP_BRIDGE_IMPORT(PQcancel);
  ERP_BRIDGE_IMPORT(PQclear);
  ERP_BRIDGE_IMPORT(PQconnectPoll);
  ERP_BRIDGE_IMPORT(PQconnectStartParams);
  ERP_BRIDGE_IMPORT(PQconsumeInput);
  ERP_BRIDGE_IMPORT(PQenterPipelineMode);
  ERP_BRIDGE_IMPORT(PQerrorMessage);
  ERP_BRIDGE_IMPORT(PQfinish);
  ERP_BRIDGE_IMPORT(PQflush);
  ERP_BRIDGE_IMPORT(PQfname);
  ERP_BRIDGE_IMPORT(PQfreeCancel);
  ERP_BRIDGE_IMPORT(PQfsize);
  ERP_BRIDGE_IMPORT(PQftable);
  ERP_BRIDGE_IMPORT(PQftablecol);
  ERP_BRIDGE_IMPORT(PQftype);
  ERP_BRIDGE_IMPORT(PQgetCancel);
  ERP_BRIDGE_IMPORT(PQgetResult);
  ERP_BRIDGE_IMPORT(PQgetisnull);
  ERP_BRIDGE_IMPORT(PQgetlength);
  ERP_BRIDGE_IMPORT(PQgetvalue);
  ERP_BRIDGE_IMPORT(PQisBusy);
  ERP_BRIDGE_IMPORT(PQnfields);
  ERP_BRIDGE_IMPORT(PQntuples);
  ERP_BRIDGE_IMPORT(PQparameterStatus);
  ERP_BRIDGE_IMPORT(PQpipelineSync);
  ERP_BRIDGE_IMPORT(PQresultErrorField);
  ERP_BRIDGE_IMPORT(PQresultStatus);
  ERP_BRIDGE_IMPORT(PQsendDescribePrepared);
  ERP_BRIDGE_IMPORT(PQsendPrepare);
  ERP_BRIDGE_IMPORT(PQsendQueryParams);
  ERP_BRIDGE_IMPORT(PQsendQueryPrepared);
  ERP_BRIDGE_IMPORT(PQsetNoticeProcessor);
  ERP_BRIDGE_IMPORT(PQsetSingleRowMode);
  ERP_BRIDGE_IMPORT(PQsetnonblocking);
  ERP_BRIDGE_IMPORT(PQsocket);
  ERP_BRIDGE_IMPORT(PQstatus);
  ERP_BRIDGE_IMPORT(PQtransactionStatus);
};

struct ParserLibrary : SharedLibrary {
  using SharedLibrary::SharedLibrary;
  ERP_BRIDGE_IMPORT(pg_query_parse);
  ERP_BRIDGE_IMPORT(pg_query_free_parse_result);
};

#undef ERP_BRIDGE_IMPORT

const ClientLibrary& libpq();
const ParserLibrary& parser();

}  // namespace erp_bridge::sql::pg
