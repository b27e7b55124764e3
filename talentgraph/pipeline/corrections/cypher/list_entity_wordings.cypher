MATCH (:Entity {key: $key})<-[r:REQUIRES|HAS]-(d)
UNWIND range(0, size(r.starts) - 1) AS i
RETURN substring(d.text, r.starts[i], r.ends[i] - r.starts[i]) AS wording, count(*) AS mentions
ORDER BY mentions DESC, wording
