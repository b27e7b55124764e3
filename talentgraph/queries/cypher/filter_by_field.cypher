// A candidate who lacks the field fails, and so does an ordering of values of different types.
MATCH (c:Candidate)
WITH c.id AS id, c[$property] AS stored WHERE stored IS NOT NULL AND id IS NOT NULL
WITH id, stored, toLower(toStringOrNull(stored)) AS text,
     CASE WHEN NOT stored IS :: STRING OR stored =~ '\\d{4}-\\d\\d(-\\d\\d)?' THEN stored END AS ordinal
WITH id, text, ordinal, stored = $value OR text = toLower($text) AS is_equal
RETURN count(id) AS holder_count, collect(CASE WHEN CASE $operator
  WHEN '=' THEN is_equal
  WHEN '!=' THEN NOT is_equal
  WHEN '~' THEN is_equal OR text CONTAINS toLower($text)
  WHEN '<' THEN ordinal < $value
  WHEN '<=' THEN ordinal <= $value
  WHEN '>' THEN ordinal > $value
  WHEN '>=' THEN ordinal >= $value
END THEN id END) AS ids
