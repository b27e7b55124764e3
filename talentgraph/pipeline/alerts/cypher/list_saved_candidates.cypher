MATCH (c:Candidate)-[:CONSIDERED_FOR {verdict: 'saved'}]->()
WHERE NOT EXISTS { (c)-[:CONSIDERED_FOR {stage: 'hired'}]->() }
RETURN DISTINCT c.id AS id
