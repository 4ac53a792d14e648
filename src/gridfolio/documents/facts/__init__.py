"""What a document's pages and tables say of its project."""
