// The first SET locks the node, so that the condition after it sees the latest holder.
MERGE (lease:Lease {name: $name})
SET lease.name = $name
WITH lease, datetime.realtime().epochMillis / 1000.0 AS now
WHERE lease.holder IS NULL OR lease.holder = $holder OR lease.until < now
SET lease.holder = $holder, lease.until = now + $seconds
RETURN lease.name AS name
