RETURN COUNT { () } = 0 AS is_empty
