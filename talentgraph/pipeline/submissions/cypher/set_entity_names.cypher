UNWIND $rows AS row
MATCH (e:Entity {key: row.key})
SET e.name = row.name, e.search_name = row.search_name
