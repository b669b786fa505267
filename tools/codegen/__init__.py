"""The operator generator: YAML is parsed into a validated model, which small emitters print."""
