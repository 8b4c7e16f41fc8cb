"""From rules to drafts and ghost text."""
