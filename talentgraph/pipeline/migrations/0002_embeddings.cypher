CREATE CONSTRAINT embedding_name IF NOT EXISTS FOR (e:Embedding) REQUIRE e.name IS UNIQUE;
CREATE VECTOR INDEX ad_embedding IF NOT EXISTS FOR (a:Ad) ON a.embedding
OPTIONS {indexConfig: {`vector.dimensions`: 128, `vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false}};
CREATE VECTOR INDEX candidate_embedding IF NOT EXISTS FOR (c:Candidate) ON c.embedding
OPTIONS {indexConfig: {`vector.dimensions`: 128, `vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false}};
// Four entities in five occur once. In the index they would crowd out every useful neighbour.
CREATE VECTOR INDEX entity_embedding IF NOT EXISTS FOR (e:Common) ON e.embedding
OPTIONS {indexConfig: {`vector.dimensions`: 128, `vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false}};
