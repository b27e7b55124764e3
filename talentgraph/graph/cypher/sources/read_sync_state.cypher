MATCH (s:Source {name: $name}) WHERE s.memory IS NOT NULL
RETURN s.memory AS memory
