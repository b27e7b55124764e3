// Runs on a copy of the system database's store that was opened as a user database.
MATCH (u:User) WHERE u.name <> $excluded_name AND u.credentials IS NOT NULL
RETURN u.name AS name, u.credentials AS credentials, u.passwordChangeRequired AS must_change_password
