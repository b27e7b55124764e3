MATCH (c:Candidate)
WHERE c.search_text =~ '(?is).*\\bseries \\d.*'
CALL (c) { REMOVE c.features } IN TRANSACTIONS OF 10000 ROWS;
