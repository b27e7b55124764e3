// The next `embed` looks up linked skills again, which removes links to a homonym.
MATCH (e:TechnicalSkill) WHERE e.mapped IS NOT NULL AND (e)-[:MAPS_TO]->()
REMOVE e.mapped;
