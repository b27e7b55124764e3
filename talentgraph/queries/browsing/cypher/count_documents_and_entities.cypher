RETURN COUNT { (:Ad) } AS ads, COUNT { (:Candidate) } AS candidates, COUNT { (:Entity) } AS entities
