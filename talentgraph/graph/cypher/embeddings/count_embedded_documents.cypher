RETURN COUNT { (a:Ad WHERE a.embedding IS NOT NULL) } AS ads,
       COUNT { (c:Candidate WHERE c.embedding IS NOT NULL) } AS candidates
