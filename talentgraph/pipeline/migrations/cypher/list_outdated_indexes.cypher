SHOW FULLTEXT INDEXES YIELD name, properties
WHERE name IN ['ad_text', 'candidate_text'] AND NOT 'search_text' IN properties
RETURN name
