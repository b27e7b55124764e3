CREATE CONSTRAINT talentgraph_id IF NOT EXISTS FOR (g:TalentGraph) REQUIRE g.id IS UNIQUE;
CREATE CONSTRAINT ad_id IF NOT EXISTS FOR (a:Ad) REQUIRE a.id IS UNIQUE;
CREATE CONSTRAINT candidate_id IF NOT EXISTS FOR (c:Candidate) REQUIRE c.id IS UNIQUE;
CREATE CONSTRAINT entity_key IF NOT EXISTS FOR (e:Entity) REQUIRE e.key IS UNIQUE;
CREATE CONSTRAINT entity_type_name IF NOT EXISTS FOR (t:EntityType) REQUIRE t.name IS UNIQUE;
CREATE INDEX ad_record_id IF NOT EXISTS FOR (a:Ad) ON (a.record_id);
CREATE INDEX candidate_record_id IF NOT EXISTS FOR (c:Candidate) ON (c.record_id);
