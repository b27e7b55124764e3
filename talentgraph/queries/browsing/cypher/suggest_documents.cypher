CALL db.index.fulltext.queryNodes('caption_text', $query) YIELD node AS d
WHERE d:Ad = ($kind = 'ad')
// Only the properties of the index's best hits are read.
WITH d LIMIT 200 + $limit
// A caption's first line is a candidate's name, and its second line the title.
WITH d, split(d.search_caption, '\n')[CASE $kind WHEN 'cv' THEN 0 ELSE 1 END] AS name
ORDER BY all(word IN $words WHERE name CONTAINS word) DESC, d.status DESC, size(name), d.id
LIMIT $limit
WITH d.id AS id, [part IN CASE $kind WHEN 'cv' THEN [d.name, d.title, d.id] ELSE [d.title, d.company, d.id] END WHERE part <> ''] AS parts
WHERE id IS NOT NULL  // It may have been deleted meanwhile.
RETURN id, parts[0] AS name, coalesce(parts[1], '') AS detail
