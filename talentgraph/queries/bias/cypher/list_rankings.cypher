MATCH (r:Ranking) WHERE r.shown_at IS NOT NULL AND ($ad IS NULL OR r.ad = $ad)
WITH r ORDER BY r.shown_at DESC
WITH collect(r) AS rankings
RETURN size(rankings) AS total, [r IN rankings[$offset..$offset + $limit] | r {
  .ad, .by, .shown_at, .release, .settings, .candidates, .scores, ad_title: COLLECT { MATCH (a:Ad {id: r.ad}) RETURN a.title }[0]
}] AS rankings
