"""Interactive games. Their rules are plain classes; only the `*_app` modules and `board` need Textual."""
