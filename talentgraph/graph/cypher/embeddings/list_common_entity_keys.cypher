MATCH (e:Common)
RETURN e.key AS key
