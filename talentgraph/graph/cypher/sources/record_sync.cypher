MATCH (s:Source {name: $name})
SET s += $changes
