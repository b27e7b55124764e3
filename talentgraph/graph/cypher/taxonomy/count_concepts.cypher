UNWIND ['skill', 'occupation'] AS pillar
RETURN pillar,
       COUNT { (:Concept {pillar: pillar}) } AS concepts,
       COUNT { (:Entity)-[:MAPS_TO]->(:Concept {pillar: pillar}) } AS linked
