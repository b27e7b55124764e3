OPTIONAL MATCH (a:Ad {id: $id})
RETURN a.country_code AS country_code
