// credential_holders: Who holds this licence or certificate now?
// $credential: credential - a licence or certificate
// $limit: int = 50 - most rows to return
// Phrase: who holds $credential
// Draws: [candidate] + held
OPTIONAL MATCH (named:Entity {key: $credential})
WITH named, coalesce(named.search_name, toLower($credential)) AS phrase
// A name that contains the phrase counts too, as "CPR and First Aid" does for "CPR".
CALL (named, phrase) {
  MATCH (credential:Credential) WHERE credential.search_name CONTAINS phrase
    AND credential.search_name =~ '(?U).*(?<!\\w)\\Q' + replace(phrase, '\\E', '') + '\\E(?!\\w).*'
  RETURN credential
  UNION
  // In Browser, a name can have accents or be a user's own. A key needs no such scan.
  WITH named WHERE named IS NULL
  MATCH (credential:Credential) WHERE toLower(credential.name) = phrase
  RETURN credential
}
// One that has expired or is in progress has no HAS edge.
MATCH (credential)<-[:HAS]-(candidate)
WITH candidate, credential ORDER BY credential.name
WITH candidate, collect(credential) AS held
ORDER BY coalesce(candidate.updated, '') DESC, candidate.id
LIMIT $limit
RETURN candidate.id AS id, candidate.name AS name, candidate.title AS title,
       [credential IN held | credential.name] AS credentials, candidate.updated AS cv_date
