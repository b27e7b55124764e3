MATCH (p:Position) WHERE p.search_title =~ '(?s).*[._:].*'
CALL (p) {
  SET p.search_title = replace(replace(replace(p.search_title, '.', ' '), '_', ' '), ':', ' ')
} IN TRANSACTIONS OF 10000 ROWS;
CREATE FULLTEXT INDEX title_text IF NOT EXISTS FOR (n:Ad|Candidate|Position) ON EACH [n.search_title]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-no-stop-words'}};
CREATE INDEX entity_search_name IF NOT EXISTS FOR (e:Entity) ON e.search_name;
