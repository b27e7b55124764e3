UNWIND $nodes AS node
MERGE (e:Erasure {mark: node.mark})
SET e += node
