MATCH (r:Ranking) WHERE any(hash IN r.candidates WHERE hash IN $hashes)
WITH r, r.candidates AS hashes, r.scores AS scores
SET r.id = randomUUID(),
    r.scores = [index IN range(0, size(hashes) - 1) | CASE WHEN hashes[index] IN $hashes THEN 0.0 ELSE scores[index] END],
    r.candidates = [hash IN hashes | CASE WHEN hash IN $hashes THEN '' ELSE hash END]
