MATCH (:Submission {node: 'cv:' + $candidate})-[alert:ALERT {id: $id}]->()
SET alert.due_at = $due_at
