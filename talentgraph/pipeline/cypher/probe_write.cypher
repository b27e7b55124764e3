// A change that has to be committed to disk, to test whether the database accepts writes.
MATCH (g:TalentGraph {id: 'graph'})
SET g.write_probe = randomUUID()
