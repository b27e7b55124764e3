// demand_over_time: How many ads asked for this in each month?
// $entity: entity - a skill, title, language, field or level
CALL () {
  MATCH (named:Entity {key: $entity}) RETURN named
  UNION ALL
  MATCH (named:Entity) WHERE toLower(named.name) = toLower($entity)
  RETURN named ORDER BY COUNT { (named)--() } DESC, named.key
}
WITH named LIMIT 1
CALL (named) {
  MATCH (ad:Ad) RETURN ad, false AS is_required
  UNION ALL
  MATCH (named)<-[:KIND_OF*0..1]-(:Entity)<-[:REQUIRES]-(ad:Ad) RETURN DISTINCT ad, true AS is_required
}
WITH ad, is_required WHERE NOT (ad)-[:REPOST_OF]->()
WITH CASE WHEN ad.posted =~ '[0-9]{4}-(0[1-9]|1[0-2]).*' THEN left(ad.posted, 7) ELSE 'undated' END AS month,
     count(CASE WHEN is_required THEN 1 END) AS ads, count(DISTINCT ad) AS all_ads
RETURN month, ads, all_ads, round(1.0 * ads / all_ads, 3) AS share
ORDER BY month
