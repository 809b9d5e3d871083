#include "backends/common/text.h"
#include "backends/sql/postgres/syntax.h"

namespace erp_bridge::sql::pg {

const std::vector<std::string_view>& allowed_functions() {
  static const std::vector<std::string_view> sorted = [] {
    std::vector<std::string_view> all = split(
        // Aggregates and windows
        "array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count covar_pop covar_samp "
        "every "
        "max min mode percentile_cont percentile_disc range_agg regr_avgx regr_avgy regr_count "
        "regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy stddev stddev_pop "
        "stddev_samp "
        "string_agg sum var_pop var_samp variance any_value cume_dist dense_rank first_value lag "
        "last_value lead nth_value ntile percent_rank rank row_number "
        // Numbers
        "abs acos acosd asin asind atan atan2 atan2d atand cbrt ceil ceiling cos cosd cosh cot "
        "degrees div exp floor gcd lcm ln log log10 min_scale mod pi pow power radians random "
        "round "
        "scale sign sin sind sinh sqrt tan tand tanh trim_scale trunc width_bucket num_nonnulls "
        "num_nulls "
        // Text
        "ascii bit_length btrim char_length character_length chr concat concat_ws convert_from "
        "convert_to decode encode format initcap is_normalized left length like_escape lower lpad "
        "ltrim md5 normalize octet_length overlay position quote_ident quote_literal "
        "quote_nullable regexp_count regexp_instr regexp_like regexp_match regexp_matches "
        "regexp_replace regexp_split_to_array regexp_split_to_table regexp_substr repeat replace "
        "reverse right rpad rtrim sha256 similar_to_escape split_part starts_with string_to_array "
        "string_to_table strpos substr substring to_char to_hex to_number translate upper "
        "levenshtein similarity soundex unaccent word_similarity phraseto_tsquery plainto_tsquery "
        "to_tsquery to_tsvector ts_rank ts_rank_cd websearch_to_tsquery "
        // Dates
        "age clock_timestamp date_bin date_part date_trunc extract isfinite justify_days "
        "justify_hours justify_interval make_date make_interval make_time make_timestamp "
        "make_timestamptz now overlaps statement_timestamp timezone to_date to_timestamp "
        "transaction_timestamp "
        // Conversions
        "bool date float4 float8 int2 int4 int8 interval money name numeric text time timestamp "
        "timestamptz varchar "
        // Arrays, ranges and series
        "array_append array_cat array_dims array_length array_lower array_ndims array_position "
        "array_positions array_prepend array_remove array_replace array_to_string array_upper "
        "cardinality generate_series generate_subscripts trim_array unnest daterange int4range "
        "int8range isempty lower_inc lower_inf numrange tsrange tstzrange upper_inc upper_inf "
        // JSON
        "array_to_json json_agg json_array_elements json_array_elements_text json_array_length "
        "json_build_array json_build_object json_each json_each_text json_extract_path "
        "json_extract_path_text json_object json_object_agg json_object_keys json_strip_nulls "
        "json_to_record json_to_recordset json_typeof jsonb_agg jsonb_array_elements "
        "jsonb_array_elements_text jsonb_array_length jsonb_build_array jsonb_build_object "
        "jsonb_each jsonb_each_text jsonb_extract_path jsonb_extract_path_text jsonb_object "
        "jsonb_object_agg jsonb_object_keys jsonb_path_exists jsonb_path_match jsonb_path_query "
        "jsonb_path_query_array jsonb_path_query_first jsonb_pretty jsonb_set jsonb_strip_nulls "
        "jsonb_to_record jsonb_to_recordset jsonb_typeof row_to_json to_json to_jsonb",
        ' ');
    std::ranges::sort(all);
    return all;
  }();
  return sorted;
}

}  // namespace erp_bridge::sql::pg
