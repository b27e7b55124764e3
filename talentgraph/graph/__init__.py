"""Storage in Neo4j: the connection, the local server, embeddings and backups."""
