// A narrower search at insertion than the default of 100. An existing index is kept.
CREATE VECTOR INDEX ad_embedding IF NOT EXISTS FOR (n:Ad) ON n.embedding
OPTIONS {indexConfig: {`vector.dimensions`: 128, `vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false, `vector.hnsw.ef_construction`: 40}};
CREATE VECTOR INDEX candidate_embedding IF NOT EXISTS FOR (n:Candidate) ON n.embedding
OPTIONS {indexConfig: {`vector.dimensions`: 128, `vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false, `vector.hnsw.ef_construction`: 40}};
CREATE VECTOR INDEX entity_embedding IF NOT EXISTS FOR (n:Common) ON n.embedding
OPTIONS {indexConfig: {`vector.dimensions`: 128, `vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false, `vector.hnsw.ef_construction`: 40}};
