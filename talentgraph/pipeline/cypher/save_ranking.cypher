MERGE (r:Ranking {id: $ranking.id})
ON CREATE SET r = $ranking
