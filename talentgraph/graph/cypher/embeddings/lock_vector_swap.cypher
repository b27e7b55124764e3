// The lock on this name lasts until the transaction ends, so it also ends with a killed process.
MERGE (l:Lease {name: 'embedding'})
DELETE l
