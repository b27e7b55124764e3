MATCH (a:Ad) WHERE a.title <> '' AND NOT (a)-[:REPOST_OF]->()
WITH toLower(a.title) AS title, a.company AS company, a.location AS location, a ORDER BY a.posted, a.id
WITH title, company, location, collect(a) AS ads WHERE size(ads) > 1
UNWIND ads AS a
RETURN [title, company, location] AS job, a.id AS id, a.title AS title, a.text AS text
