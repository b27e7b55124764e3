// `mapped` holds the name that was last looked up, whether or not a concept was found.
MATCH (:EntityType {name: $type})<-[:OF_TYPE]-(e:Entity)
WITH e, coalesce(e.base_name, e.name) AS name
WHERE e.mapped IS NULL OR e.mapped <> name
RETURN e.key AS key, name
ORDER BY key
