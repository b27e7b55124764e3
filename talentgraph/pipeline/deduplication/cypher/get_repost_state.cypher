MATCH (a:Ad {id: $id})
RETURN a.posting AS posting, EXISTS { (a)-[:REPOST_OF]-() } AS is_linked
