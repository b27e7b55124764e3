// Every ad of a posting points at its first: the one posted first, or else read first.
UNWIND $postings AS posting
MATCH (a:Ad {posting: posting})
WITH posting, a ORDER BY a.posted, COLLECT { MATCH (s:Submission {key: 'ad:' + a.id}) RETURN s.first_read_at }, a.id
WITH posting, collect(a) AS ads
UNWIND ads AS a
WITH a, ads[0] AS first
CALL (a, first) {
  MATCH (a)-[wrong:REPOST_OF]->(other) WHERE other <> first
  DELETE wrong
}
WITH a, first WHERE a <> first
MERGE (a)-[:REPOST_OF]->(first)
