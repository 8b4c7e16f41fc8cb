"""Translation templates over stems and affixes, which build forms that no example has."""
