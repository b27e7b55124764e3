MATCH (s:Submission {node: $node})
MATCH (p:SavedPreferences {key: s.key})
DETACH DELETE p
