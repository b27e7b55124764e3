MATCH (t:Taxonomy {name: 'esco'})
RETURN t.version AS version, t.encoder AS encoder
