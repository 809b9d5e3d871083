#include "backends/sql/postgres/own_code.h"

#include "backends/common/text.h"

namespace erp_bridge::sql::pg {
namespace {

// OIDs from 16384 up are those of things that were added to the database.
constexpr const char* kFunctions = R"(
  SELECT DISTINCT proname, is_own FROM (
    SELECT p.*, p.oid >= 16384 AND NOT EXISTS (
      SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e') AS is_own
    FROM pg_proc p WHERE pronamespace IN (SELECT oid FROM pg_namespace WHERE nspname = ANY (current_schemas(true)))) f
  WHERE is_own OR (pronargs >= 1 AND pronargs - pronargdefaults <= 1 AND (provolatile <> 'i' OR oid >= 16384)))";

// `added` has the operators and casts that are not an extension's, and call a function that is the
// owner's or does not depend on its arguments alone. A statement goes on with the types in `seeds`.
constexpr std::string_view kAdded = R"(
  WITH RECURSIVE own AS NOT MATERIALIZED (
    SELECT oid, provolatile, oid >= 16384 AND NOT EXISTS (
      SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e') AS is_own
    FROM pg_proc p),
  added AS (
    SELECT a.class, a.id FROM (
      SELECT tableoid, oid, oprcode::oid FROM pg_operator WHERE oid >= 16384
      UNION ALL SELECT tableoid, oid, castfunc FROM pg_cast WHERE oid >= 16384) a(class, id, code)
    JOIN own ON own.oid = a.code
    WHERE (is_own OR provolatile <> 'i') AND NOT EXISTS (
      SELECT FROM pg_depend WHERE classid = a.class AND objid = a.id AND deptype = 'e')),
  casts AS (SELECT c.* FROM pg_cast c JOIN added ON class = c.tableoid AND id = c.oid),
  calls AS NOT MATERIALIZED (
    SELECT classid, objid FROM pg_depend d WHERE (refclassid, refobjid) IN (TABLE added)
      OR (refclassid = 'pg_proc'::regclass AND (SELECT is_own FROM own WHERE oid = refobjid))),
  -- The seeds, and each type that is a domain over one, an array of one or made of one.
  parts(whole) AS (
    SELECT id FROM seeds UNION
    SELECT x.id FROM parts JOIN LATERAL (
      SELECT objid FROM pg_depend WHERE refclassid = 'pg_type'::regclass AND refobjid = whole
        AND classid = 'pg_type'::regclass
      UNION ALL SELECT oid FROM pg_type WHERE whole < 16384 AND whole IN (typbasetype, typelem)
      UNION ALL SELECT reltype FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
        WHERE atttypid = whole AND c.oid >= 16384 AND reltype <> 0) x(id) ON true),
  seeds(id) AS ()";

// To name one of these types is to risk such a cast, or a domain's check that calls one.
constexpr std::string_view kUnsafeNames = R"(
    SELECT casttarget FROM casts WHERE castsource < 16384 OR casttarget >= 16384
    UNION SELECT castsource FROM casts WHERE castsource >= 16384
    UNION SELECT contypid FROM pg_constraint c WHERE contypid >= 16384 AND EXISTS (
      SELECT FROM calls WHERE classid = c.tableoid AND objid = c.oid))
  SELECT 'type', typname::text FROM pg_type WHERE oid = ANY (ARRAY(SELECT whole FROM parts))
  UNION ALL SELECT 'operator', oprname FROM pg_operator o JOIN added ON class = o.tableoid AND id = o.oid
  UNION ALL SELECT 'field', typname FROM pg_type
    WHERE typname ~ '^(reg|aclitem)' AND oid < 16384
  UNION ALL SELECT 'implicit', proname FROM casts JOIN pg_proc p ON p.oid = castfunc
    WHERE castsource < 16384 AND casttarget < 16384 AND provolatile <> 'i' AND (castcontext = 'i'
      OR (castcontext = 'a' AND casttarget IN ('bool'::regtype, 'int4'::regtype, 'int8'::regtype)))
  UNION ALL SELECT 'encoding', current_setting('server_encoding'))";

// Built-in functions cast their arguments to text and to JSON, and operators cast implicitly.
constexpr std::string_view kColumnsWithCasts = R"(
    SELECT castsource FROM casts WHERE castsource >= 16384
    UNION SELECT casttarget FROM casts WHERE casttarget >= 16384 AND castcontext = 'i')
  SELECT attname FROM pg_attribute WHERE attrelid = {} AND atttypid IN (SELECT whole FROM parts))";

// A cast is on record as its function.
constexpr std::string_view kCallsOfView = R"(
  SELECT FROM pg_rewrite r JOIN pg_depend d ON d.classid = r.tableoid AND d.objid = r.oid
  WHERE ev_class = {} AND ev_type = '1' AND d.refobjid >= 16384
    AND d.refclassid IN ('pg_proc'::regclass, 'pg_operator'::regclass) AND NOT EXISTS (
      SELECT FROM pg_depend WHERE classid = d.refclassid AND objid = d.refobjid AND deptype = 'e'))";

}  // namespace

void ask_for_unsafe_names(Transaction& transaction) {
  transaction.add(kFunctions);
  transaction.add(std::string(kAdded).append(kUnsafeNames));
}

UnsafeNames next_unsafe_names(Transaction& transaction) {
  UnsafeNames unsafe;
  const Rows functions = transaction.next();
  for (int i = 0; i < functions.size(); ++i) {
    const std::string_view name = functions.text(i, 0);
    const bool is_own = functions.flag(i, 1);
    if (is_own) unsafe.functions.emplace(name);
    if (is_own || !std::ranges::binary_search(allowed_functions(), name))
      unsafe.fields.emplace(name);
  }
  const Rows others = transaction.next();
  for (int i = 0; i < others.size(); ++i) {
    const std::string_view kind = others.text(i, 0);
    const std::string_view name = others.text(i, 1);
    if (kind == "type") unsafe.types.emplace(name);
    // `value.type` is a cast too.
    if (kind == "type" || kind == "field") unsafe.fields.emplace(name);
    if (kind == "operator") unsafe.operators.emplace(name);
    if (kind == "implicit") unsafe.implicit_cast = name;
    if (kind == "encoding") unsafe.is_utf8 = name == "UTF8";
  }
  return unsafe;
}

std::string columns_with_own_casts(int64_t table) {
  return std::string(kAdded) + fmt::format(kColumnsWithCasts, table);
}

std::string own_calls_of_view(int64_t view) { return fmt::format(kCallsOfView, view); }

}  // namespace erp_bridge::sql::pg
