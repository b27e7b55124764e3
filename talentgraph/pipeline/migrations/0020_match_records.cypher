DROP INDEX ad_profile IF EXISTS;
DROP INDEX candidate_profile IF EXISTS;
CREATE INDEX ad_written_at IF NOT EXISTS FOR (a:Ad) ON a.written_at;
CREATE INDEX candidate_written_at IF NOT EXISTS FOR (c:Candidate) ON c.written_at;
