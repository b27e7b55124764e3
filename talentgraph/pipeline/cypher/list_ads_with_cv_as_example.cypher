MATCH (:Submission {node: $node})<-[:HAS_EXAMPLE]-(p:SavedPreferences)
RETURN DISTINCT substring(p.key, 3) AS ad ORDER BY ad
