CALL db.index.fulltext.queryNodes($index, $query) YIELD node, score
WHERE ($pattern IS NULL OR node.search_text =~ $pattern) AND ($unfolded_words IS NULL OR all(word IN $unfolded_words WHERE any(
  value IN [node.name, node.title, node.company, node.place, node.location, node.text] WHERE toLower(value) CONTAINS word
)))
RETURN collect(id(node)) AS nodes, collect(score) AS scores
