CREATE (:Taxonomy {name: 'esco', version: $version, encoder: $encoder})
