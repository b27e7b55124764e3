CREATE CONSTRAINT source_name IF NOT EXISTS FOR (s:Source) REQUIRE s.name IS UNIQUE;
CREATE CONSTRAINT lease_name IF NOT EXISTS FOR (l:Lease) REQUIRE l.name IS UNIQUE;
CREATE INDEX ad_expires IF NOT EXISTS FOR (a:Ad) ON (a.expires);
CREATE INDEX ad_closed_because IF NOT EXISTS FOR (a:Ad) ON (a.closed_because);
