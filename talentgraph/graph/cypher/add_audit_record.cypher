CREATE (:AuditRecord $record)
