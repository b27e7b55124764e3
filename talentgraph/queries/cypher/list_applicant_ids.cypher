MATCH (c:Candidate)-[:CONSIDERED_FOR {applied: true}]->(:Ad {id: $ad})
RETURN collect(c.id) AS ids
