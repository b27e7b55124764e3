RETURN COUNT { (:Ad) } AS ads, COUNT { (:Candidate) } AS candidates
