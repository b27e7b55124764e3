CALL () {
  MATCH (n:Ad) WHERE n.id IN $identifiers RETURN n, 'ad:' + n.id AS ref, n.id AS identifier
  UNION
  MATCH (n:Candidate) WHERE n.id IN $identifiers RETURN n, 'cv:' + n.id AS ref, n.id AS identifier
  UNION
  MATCH (n:Entity) WHERE n.key IN $identifiers RETURN n, n.key AS ref, n.key AS identifier
  UNION
  UNWIND [ref IN $identifiers WHERE ref STARTS WITH 'organization:'] AS ref
  MATCH (n:Organization {key: substring(ref, size('organization:'))}) RETURN n, ref, ref AS identifier
  UNION
  // A position or education is drawn as the link from its candidate to its organization.
  MATCH (entry:Position|Education) WHERE entry.key IN $identifiers
  MATCH (entry)-[:HELD|STUDIED|AT]-(n)
  RETURN n, coalesce('cv:' + n.id, 'organization:' + n.key) AS ref, entry.key AS identifier
  UNION
  // Of several entities with one name, the one with the highest degree is chosen.
  MATCH (e:Entity) WHERE e.name IN $identifiers
  WITH e ORDER BY COUNT { (e)--() } DESC
  WITH e.name AS name, collect(e)[0] AS n
  RETURN n, n.key AS ref, name AS identifier
}
// In the order of the rows, so that nodes of one row are drawn together.
WITH n, ref, min($indexes[identifier]) AS index ORDER BY index, ref
WITH collect({node: n, ref: ref})[..$limit] AS items, count(*) AS total
RETURN total,
       [item IN items | {ref: item.ref, name: [name IN [item.node.name, item.node.title, item.node.id] WHERE name <> ''][0]}] AS nodes,
       COLLECT {
         UNWIND items AS item
         WITH item, item.node AS source
         CALL (source) {
           MATCH (source)-[r:REQUIRES|HAS|KIND_OF|RELATED_TO|REPOST_OF|POSTED_BY]->(target) RETURN target, type(r) AS type
           UNION ALL
           MATCH (source)-[:HELD|STUDIED]->(entry)-[:AT]->(target)
           RETURN target, max(CASE WHEN entry:Position THEN 'WORKED_AT' ELSE 'STUDIED_AT' END) AS type
         }
         UNWIND [target_item IN items WHERE target_item.node = target] AS target_item
         RETURN {source: item.ref, target: target_item.ref, type: type}
       } AS links
