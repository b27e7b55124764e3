MATCH (s:Submission {is_new: true})
RETURN count(s) AS count
