CREATE FULLTEXT INDEX candidate_text IF NOT EXISTS FOR (c:Candidate) ON EACH [c.text]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-no-stop-words'}};
