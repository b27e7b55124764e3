// `base_name` keeps the name that scores and links are computed from, while `name` holds the latest rename.
CALL () {
  MATCH (rename:Correction {action: 'rename'})
  WITH rename ORDER BY rename.made_at
  WITH rename.entity AS key, last(collect(rename.name)) AS name
  MATCH (e:Entity {key: key}) WHERE e.base_name IS NULL OR e.name <> name
  WITH e, name, coalesce(e.base_name, e.name) AS base_name
  SET e.base_name = base_name, e.name = name
}
MATCH (e:Entity) WHERE e.key IN $reverted AND e.base_name IS NOT NULL
  AND NOT EXISTS { (:Correction {action: 'rename', entity: e.key}) }
SET e.name = e.base_name
REMOVE e.base_name
