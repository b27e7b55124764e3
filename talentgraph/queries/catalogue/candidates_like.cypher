// candidates_like: Which candidates are most like this one?
// $candidate: candidate - the candidate's id
// $limit: int = 10 - most rows to return
// Phrase: candidates like $candidate
// Draws: other
MATCH (candidate:Candidate {id: $candidate})
CALL db.index.vector.queryNodes('candidate_embedding', 200 + 2 * $limit, candidate.embedding) YIELD node AS other
WHERE other <> candidate
RETURN other.id AS id, other.name AS name, other.title AS title,
       round(2 * vector.similarity.cosine(candidate.embedding, other.embedding) - 1, 3) AS similarity
ORDER BY similarity DESC, id
LIMIT $limit
