"""Results as HTML, Markdown, JSON and figures."""
