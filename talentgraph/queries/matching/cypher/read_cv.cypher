MATCH (c:Candidate {id: $id})
WITH c {.name, .title, .text, .features, .language, .unscorable} AS cv WHERE cv.features IS NOT NULL
RETURN [coalesce(cv.name, ''), coalesce(cv.title, ''), cv.text] AS caption, cv.features AS features,
       cv.language AS language, cv.unscorable IS NULL AS is_scorable
