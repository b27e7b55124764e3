// A composite index omits the CVs that have no name.
CREATE INDEX submission_email_only IF NOT EXISTS FOR (s:Submission) ON (s.email);
CREATE INDEX submission_phone_only IF NOT EXISTS FOR (s:Submission) ON (s.phone);
