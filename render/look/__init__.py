"""How pictures look: themes, the style of a run, and the settings of a film."""
