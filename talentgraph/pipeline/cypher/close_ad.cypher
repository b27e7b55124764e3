MATCH (a:Ad {id: $id})
SET a.status = 'closed', a.closed_because = 'user'
