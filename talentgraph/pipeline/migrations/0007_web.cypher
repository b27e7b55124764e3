CREATE CONSTRAINT token_name IF NOT EXISTS FOR (t:Token) REQUIRE t.name IS UNIQUE;
CREATE CONSTRAINT audit_record_id IF NOT EXISTS FOR (r:AuditRecord) REQUIRE r.id IS UNIQUE;
CREATE FULLTEXT INDEX ad_text IF NOT EXISTS FOR (a:Ad) ON EACH [a.title, a.company, a.location]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-no-stop-words'}};
