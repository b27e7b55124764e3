MATCH (r:Ranking) WHERE any(hash IN r.candidates WHERE hash IN $hashes)
UNWIND range(0, size(r.candidates) - 1) AS index
WITH r, index WHERE r.candidates[index] IN $hashes
RETURN r.ad AS ad, r.shown_at AS shown_at, r.by AS by, index + 1 AS rank, r.scores[index] AS score
ORDER BY shown_at
