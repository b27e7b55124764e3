// ads_with_language: Which ads ask for any language?
// $limit: int = 50 - most rows to return
// Phrase: ads that ask for a language
// Draws: COLLECT { WITH row.ad AS ad MATCH (ad)-[:REQUIRES]->(language:Language) UNWIND [ad, language] AS node RETURN node }
MATCH (:EntityType {name: 'language'})<-[:OF_TYPE]-(language:Entity)<-[requires:REQUIRES]-(ad:Ad)
WITH ad, requires, language ORDER BY language.name
WITH ad, collect(CASE requires.need WHEN 'required' THEN language.name END) AS required,
     collect(CASE requires.need WHEN 'preferred' THEN language.name END) AS preferred
// A job that was posted several times is shown once, by an open posting if it has one.
ORDER BY ad.status DESC, ad.id
WITH coalesce([(ad)-[:REPOST_OF]->(original) | original][0], ad) AS job,
     collect({ad: ad, required: required, preferred: preferred})[0] AS row
RETURN row.ad.id AS id, row.ad.title AS title, row.ad.status AS status,
       row.required AS required, row.preferred AS preferred
ORDER BY status DESC, id
LIMIT $limit
