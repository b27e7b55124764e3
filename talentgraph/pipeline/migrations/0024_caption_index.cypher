// Completion matches any part of a word, so the analyzer must keep punctuation.
CREATE FULLTEXT INDEX caption_text IF NOT EXISTS FOR (d:Ad|Candidate) ON EACH [d.search_caption, d.search_phones, d.name, d.status]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
