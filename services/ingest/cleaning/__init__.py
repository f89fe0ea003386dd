"""From lyrics as they were typed or scraped to sections of plain lines."""
