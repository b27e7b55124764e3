MATCH ()-[alert:ALERT]->() WHERE alert.id IN $ids
SET alert.is_dismissed = true
