CREATE TEXT INDEX organization_key_text IF NOT EXISTS FOR (o:Organization) ON o.key;
CREATE TEXT INDEX credential_search_name IF NOT EXISTS FOR (e:Credential) ON e.search_name;
