UNWIND $rows AS row
MERGE (s:Submission {key: row.key})
SET s += row
