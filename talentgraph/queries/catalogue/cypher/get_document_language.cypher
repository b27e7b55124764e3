RETURN CASE $kind
  WHEN 'ad' THEN COLLECT { MATCH (a:Ad {id: $id}) RETURN a.language }
  ELSE COLLECT { MATCH (c:Candidate {id: $id}) RETURN c.language }
END[0] AS language
