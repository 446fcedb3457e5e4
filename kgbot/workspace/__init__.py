"""What a build keeps: documents, their analyses, and curators' decisions."""
