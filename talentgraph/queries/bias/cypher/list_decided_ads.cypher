MATCH (a:Ad) WHERE ($ad IS NULL OR a.id = $ad) AND EXISTS { (a)<-[:CONSIDERED_FOR]-() }
RETURN 'ad:' + a.id AS key
