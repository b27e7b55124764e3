// The node stays, because deleting it would fail a run that is waiting for its lock.
MATCH (lease:Lease {name: $name})
SET lease.name = $name
WITH lease WHERE lease.holder = $holder
REMOVE lease.holder, lease.until
