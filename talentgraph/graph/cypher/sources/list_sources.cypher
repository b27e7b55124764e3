MATCH (s:Source)
RETURN s {
  .name, .kind, .address, .every_seconds, .prefix, .typed, .due_at, .synced_at, .result,
  .error, .error_code, .error_parameters, .applied_to
} AS source
ORDER BY s.name
