CREATE INDEX submission_person IF NOT EXISTS FOR (s:Submission) ON (s.person);
