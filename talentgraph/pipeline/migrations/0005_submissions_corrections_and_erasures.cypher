CREATE CONSTRAINT submission_key IF NOT EXISTS FOR (s:Submission) REQUIRE s.key IS UNIQUE;
CREATE INDEX submission_node IF NOT EXISTS FOR (s:Submission) ON (s.node);
CREATE INDEX submission_record_id IF NOT EXISTS FOR (s:Submission) ON (s.record_id);
CREATE INDEX submission_content IF NOT EXISTS FOR (s:Submission) ON (s.content);
CREATE INDEX submission_email IF NOT EXISTS FOR (s:Submission) ON (s.email, s.person);
CREATE INDEX submission_phone IF NOT EXISTS FOR (s:Submission) ON (s.phone, s.person);
CREATE INDEX ad_posting IF NOT EXISTS FOR (a:Ad) ON (a.posting);
CREATE CONSTRAINT correction_code IF NOT EXISTS FOR (c:Correction) REQUIRE c.code IS UNIQUE;
CREATE CONSTRAINT erasure_mark IF NOT EXISTS FOR (e:Erasure) REQUIRE e.mark IS UNIQUE;
