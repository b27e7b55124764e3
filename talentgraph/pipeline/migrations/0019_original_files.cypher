CREATE CONSTRAINT original_chunk_key IF NOT EXISTS FOR (c:OriginalChunk) REQUIRE c.key IS UNIQUE;
CREATE INDEX original_chunk_submission IF NOT EXISTS FOR (c:OriginalChunk) ON (c.submission);
