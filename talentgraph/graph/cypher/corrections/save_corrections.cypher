// `made_at` increases even if the machines' clocks disagree.
OPTIONAL MATCH (earlier:Correction)
WITH coalesce(max(earlier.made_at), 0) + 0.001 AS next_time
UNWIND range(0, size($corrections) - 1) AS index
WITH $corrections[index] AS correction, index, next_time, $corrections[0].made_at AS own_time
CREATE (c:Correction)
SET c = correction, c.made_at = 0.001 * index + CASE WHEN own_time > next_time THEN own_time ELSE next_time END
