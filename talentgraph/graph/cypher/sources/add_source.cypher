MERGE (s:Source {name: $source.name})
ON CREATE SET s = $source
WITH s
FOREACH (_ IN CASE WHEN s.address = $source.address AND s.kind = $source.kind THEN [1] ELSE [] END |
  SET s.every_seconds = $source.every_seconds, s.due_at = coalesce(s.synced_at + $source.every_seconds, 0),
      s.typed = s.typed OR $source.typed, s.applied_to = coalesce($source.applied_to, s.applied_to)
)
RETURN s {
  .name, .kind, .address, .every_seconds, .prefix, .typed, .due_at, .synced_at, .result,
  .error, .error_code, .error_parameters, .applied_to
} AS source
