MATCH (c:Candidate {unscorable: true}) WHERE $ids IS NULL OR c.id IN $ids
WITH c ORDER BY c.id
WITH collect(c) AS candidates
RETURN size(candidates) AS total, [c IN candidates[$offset..$offset + $limit] WHERE c.id IS NOT NULL |
  {id: c.id, name: coalesce(c.name, ''), language: c.language}
] AS candidates
