"""Users' corrections of documents and entities."""
