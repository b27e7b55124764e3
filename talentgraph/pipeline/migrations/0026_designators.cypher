MATCH (c:Candidate)
WHERE c.search_text =~ '(?is).*\\b((level|grade|series|class|category)[ -]?(i[iv]*|v|c\\+e)|(first|second|third|fourth|1st|2nd|3rd|4th)[ -]class)\\b.*'
CALL (c) { REMOVE c.features } IN TRANSACTIONS OF 10000 ROWS;
