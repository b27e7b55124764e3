MATCH (d:Ad) WHERE d.written_at > $since RETURN 'ad' AS kind, collect(d.id) AS ids
UNION ALL
MATCH (d:Candidate) WHERE d.written_at > $since RETURN 'cv' AS kind, collect(d.id) AS ids
