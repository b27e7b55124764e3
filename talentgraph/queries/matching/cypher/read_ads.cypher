MATCH (a:Ad) WHERE a.id IN $ids
WITH a, a {.id, .company, .title, .text, .language, .years, .seniority, .clauses} AS ad
// A node that is deleted during the query is left without its properties.
WHERE ad.text IS NOT NULL
RETURN ad.id AS id, coalesce(ad.company, '') AS company, coalesce(ad.title, '') AS title, ad.text AS text, ad.language AS language, ad.years AS years,
       ad.seniority AS seniority, ad.clauses AS clauses,
       [(a)-[r:REQUIRES]->(e) WHERE e.name IS NOT NULL | [
         [e.key, e.name, e.level, e.base_name], coalesce(r.starts, []), coalesce(r.ends, []),
         coalesce(r.need, 'required'), r.choice, r.proficiency
       ]] AS edges
