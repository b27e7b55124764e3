CALL () {
  MATCH (n:Ad {id: substring($ref, 3)}) WHERE $ref STARTS WITH 'ad:' RETURN n
  UNION ALL
  MATCH (n:Candidate {id: substring($ref, 3)}) WHERE $ref STARTS WITH 'cv:' RETURN n
  UNION ALL
  MATCH (n:Organization {key: substring($ref, size('organization:'))}) WHERE $ref STARTS WITH 'organization:' RETURN n
  UNION ALL
  MATCH (n:Entity {key: $ref}) RETURN n
}
RETURN [name IN [n.name, n.title, n.id] WHERE name <> ''][0] AS name, COLLECT {
  CALL (n) {
    MATCH (n)-[r:REQUIRES|HAS|KIND_OF|RELATED_TO|REPOST_OF|POSTED_BY]-(neighbour)
    RETURN neighbour, type(r) AS type, endNode(r) = neighbour AS is_outgoing, coalesce(r.count, 0) AS weight
    UNION ALL
    // A candidate's positions and education at one organization are drawn as one link.
    MATCH (n)-[:HELD|STUDIED|AT]-(entry:Position|Education)-[:HELD|STUDIED|AT]-(neighbour)
    WITH neighbour, max(CASE WHEN entry:Position THEN 'WORKED_AT' ELSE 'STUDIED_AT' END) AS type, sum(entry.months) AS weight
    RETURN neighbour, type, neighbour:Organization AS is_outgoing, weight
  }
  WITH neighbour, type, is_outgoing, weight, CASE
    WHEN neighbour:Ad THEN 'ad' WHEN neighbour:Candidate THEN 'cv' WHEN neighbour:Organization THEN 'organization'
    ELSE split(neighbour.key, ':')[0]
  END AS node_type
  WHERE $node_type IS NULL OR node_type = $node_type
  WITH neighbour, type, is_outgoing, node_type
  ORDER BY weight DESC, CASE WHEN neighbour:Entity THEN COUNT { (neighbour)--() } END DESC, neighbour
  WITH node_type, collect({node: neighbour, type: type, is_outgoing: is_outgoing}) AS links
  WITH node_type, size(links) AS total, [link IN links[$offset..$offset + $limit] | {
    ref: CASE WHEN node_type IN ['ad', 'cv', 'organization']
      THEN node_type + ':' + coalesce(link.node.id, link.node.key) ELSE link.node.key END,
    name: [name IN [link.node.name, link.node.title, link.node.id] WHERE name <> ''][0],
    type: link.type,
    is_outgoing: link.is_outgoing
  }] AS neighbours
  // A neighbour that is deleted meanwhile has no properties.
  WHERE node_type IS NOT NULL
  RETURN {node_type: node_type, total: total, neighbours: [item IN neighbours WHERE item.ref IS NOT NULL AND item.name IS NOT NULL]}
  ORDER BY node_type
} AS groups
