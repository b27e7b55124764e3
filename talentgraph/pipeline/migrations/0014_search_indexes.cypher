CREATE FULLTEXT INDEX candidate_text IF NOT EXISTS FOR (c:Candidate) ON EACH [c.search_text, c.search_phones]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-no-stop-words'}};
CREATE FULLTEXT INDEX ad_text IF NOT EXISTS FOR (a:Ad) ON EACH [a.search_text, a.search_phones]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-no-stop-words'}};
