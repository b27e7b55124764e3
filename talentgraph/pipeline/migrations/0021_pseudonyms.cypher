CREATE INDEX submission_pseudonym IF NOT EXISTS FOR (s:Submission) ON (s.pseudonym);
