MATCH (c:Candidate)
UNWIND [key IN keys(c) WHERE key STARTS WITH $prefix OR key IN $standard_names] AS property
RETURN property, count(*) AS holder_count
ORDER BY holder_count DESC, property
