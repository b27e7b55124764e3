SHOW TRANSACTIONS YIELD status, metaData
WHERE metaData.query_id = $query_id
RETURN status STARTS WITH 'Terminated' AS is_terminated
