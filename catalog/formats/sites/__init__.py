"""The papers of a Jekyll or Hugo site: lists in YAML, and Markdown pages that each describe one paper."""
