"""The web UI and the REST API. Routes parse a request, call `TalentGraph`, and render the result."""
