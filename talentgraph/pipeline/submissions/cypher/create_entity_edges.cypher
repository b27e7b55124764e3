// Element ids and lists save an index seek and a map for each of about a hundred edges of a CV.
UNWIND $documents AS document
MATCH (d) WHERE elementId(d) = document.element_id
UNWIND document.edges AS edge
MATCH (e) WHERE elementId(e) = edge[0]
WITH d, e, document.type AS type, edge[1] AS values
CREATE (d)-[:$(type) {
  starts: values[0], ends: values[1], count: values[2], proficiency: values[3], years: values[4],
  need: values[5], choice: values[6], last_used: values[7], months: values[8]
}]->(e)
